# Meshes the STEP or IGES file $env(INPUT), in occt-draw. It writes $env(OUTPUT) in the form that core/formats/cad.c
# reads, or $env(FAILURE): occt-draw's exit status is always 0. No text of the file is ever read as Tcl.

# The chord error as a share of a part's diagonal, and the angle between facets in degrees.
set SAG 0.0002
set ANGLE 20

# The mesher drops a face or a piece of one now and then, without a word. Such a part is tried again: each row is a
# command that makes `trial` from `part`, a factor on the chord error, and an angle.
set RETRIES {
    {DT_SplitAngle trial part 90} 1    20
    {tcopy part trial}            0.15 10
    {nurbsconvert trial part}     1    20
    {tcopy part trial}            5    30
}

# Merging faces makes a smaller file, but parts the copies of a product that differ in colour.
set MOST_LOOSE_FACES 2000

proc fail {code message} {
    throw [list SHAPESEEK $code] $message
}

proc write_text {name text} {
    set file [open $name w]
    fconfigure $file -encoding utf-8 -translation lf
    puts -nonewline $file $text
    close $file
}

# Fills the document, and returns the lines that tell what it lacks.
proc read_input {input format has_walls} {
    global Document
    if {$format eq "iges"} {
        ReadIges Document $input
        return {}
    }
    if {!$has_walls} {
        # The reader of assemblies would open the files that this one names. The plain one opens none.
        pload XSDRAW
        testreadstep $input whole
        XNewDoc Document
        XAddShape Document whole 1
        return {{warning without Landlock, parts have no names, and those that live in other files are left out untold}}
    }
    ReadStep Document $input
    set lines {}
    foreach line [split [XFileList] \r\n] {
        if {[regexp {^"(.*)"$} $line - name] && $name ne $input} {
            lappend lines "missing $name"
        }
    }
    return $lines
}

# Returns how many faces have no triangles, or triangles that leave some of their points out.
proc mesh_shape {name chord angle} {
    upvar #0 $name shape
    tclean shape
    catch {incmesh shape $chord -angular $angle}
    set faulty {}
    foreach {- empty broken} [regexp -all -inline {face (\d+) has no triangulation|\{(\d+) \d+\}} [tricheck shape]] {
        dict set faulty $empty$broken {}
    }
    dict size $faulty
}

# Each part is meshed to its own size, so that it comes out as it does from a file of its own.
proc mesh_part {label} {
    global Document part trial
    lassign [bounding part -finitePart -noDraw] x0 y0 z0 x1 y1 z1
    set chord [expr {$::SAG * hypot(hypot($x1 - $x0, $y1 - $y0), $z1 - $z0)}]
    set fewest [mesh_shape part $chord $::ANGLE]
    foreach {repair factor angle} $::RETRIES {
        if {$fewest == 0} {
            break
        }
        tcopy part part ;# so that no retry touches the faces that the document has
        if {![catch $repair] && [set faulty [mesh_shape trial [expr {$factor * $chord}] $angle]] < $fewest} {
            set fewest $faulty
            XSetShape Document $label trial
        }
    }
    return $fewest
}

# Returns the numbers of faces, and of those that stayed faulty.
proc mesh_parts {} {
    global Document part
    set faces 0
    set faulty 0
    foreach label [XGetTopLevelShapes Document] {
        if {[string match "*an Assembly*" [XLabelInfo Document $label]] || [catch {XGetShape part Document $label}]} {
            continue
        }
        regexp {FACE\s*:\s*(\d+)} [nbshapes part] - count
        if {$count > 0} {
            incr faces $count
            incr faulty [mesh_part $label]
        }
    }
    list $faces $faulty
}

proc convert_file {input format has_walls output} {
    global Document
    if {[catch {read_input $input $format $has_walls} lines] || [catch {XGetTopLevelShapes Document}]} {
        fail mesh_invalid "Open CASCADE finds no shape in this [string toupper $format] file: it is damaged or cut off"
    }
    lassign [mesh_parts] faces faulty
    if {$faces == 0 && [lsearch $lines "missing *"] < 0} {
        fail mesh_no_surface "the file has no surfaces: at most curves, points or a drawing"
    }
    if {$faulty > 0} {
        lappend lines "warning $faulty of $faces faces could not be meshed, and are missing in whole or in part"
    }
    if {$faces > 0} {
        WriteGltf Document model.glb -mergeFaces [expr {$faces > $::MOST_LOOSE_FACES}] -systemCoordSys Yup -nodeNameFormat product
    }
    write_text $output [join [list "shapeseek-cad $format" {*}$lines "" ""] \n]
    if {$faces > 0} {
        set from [open model.glb rb]
        set to [open $output ab]
        fcopy $from $to
        close $to
    }
}

try {
    pload MODELING XDE
    try {
        convert_file $env(INPUT) $env(FORMAT) $env(HAS_WALLS) $env(OUTPUT)
    } trap SHAPESEEK {message details} {
        write_text $env(FAILURE) "[lindex [dict get $details -errorcode] 1] $message"
    } on error message {
        write_text $env(FAILURE) "mesh_invalid Open CASCADE cannot read the file: [string trim $message]"
    }
} on error message {
    write_text $env(FAILURE) "format_unsupported occt-draw lacks its plug-ins: install libocct-draw-dev ($message)"
}
