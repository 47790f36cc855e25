# Meshes the STEP or IGES file $env(INPUT), in occt-draw. It writes $env(OUTPUT) in the form that core/formats/cad.c
# reads, or $env(FAILURE): occt-draw's exit status is always 0. No text of the file is ever read as Tcl.

# The chord error as a share of a part's diagonal, the angle between facets in degrees, and the algorithm. The mesher
# drops a face now and then, and seldom the same one twice, so the later rows are for parts with holes.
set ATTEMPTS {
    0.0002  20 watson
    0.00013 15 watson
    0.00031 25 watson
    0.0002  20 delabella
    0.00003 10 watson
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

proc count_in {text what} {
    expr {[regexp "(\\d+) $what" $text - count] ? $count : 0}
}

# Meshes the shape `part`, and returns how many of its faces have no triangles.
proc attempt {diagonal sag angle algorithm} {
    global part
    tclean part
    catch {incmesh part [expr {$sag * $diagonal}] -angular $angle -algo $algorithm}
    count_in [trinfo part] "empty faces"
}

# Each part is meshed to its own size, so that it comes out as it does from a file of its own.
proc mesh_part {} {
    global part
    lassign [bounding part -finitePart -noDraw] x0 y0 z0 x1 y1 z1
    set diagonal [expr {hypot(hypot($x1 - $x0, $y1 - $y0), $z1 - $z0)}]
    set fewest Inf
    foreach {sag angle algorithm} $::ATTEMPTS {
        set empty [attempt $diagonal $sag $angle $algorithm]
        if {$empty == 0} {
            return 0
        }
        if {$empty < $fewest} {
            set fewest $empty
            set best [list $sag $angle $algorithm]
        }
    }
    attempt $diagonal {*}$best
}

# Returns the numbers of faces, and of those that stayed empty.
proc mesh_parts {} {
    global Document part
    set faces 0
    set empty 0
    foreach label [XGetTopLevelShapes Document] {
        if {[string match "*an Assembly*" [XLabelInfo Document $label]] || [catch {XGetShape part Document $label}]} {
            continue
        }
        regexp {FACE\s*:\s*(\d+)} [nbshapes part] - count
        if {$count > 0} {
            incr faces $count
            incr empty [mesh_part]
        }
    }
    list $faces $empty
}

proc convert_file {input format has_walls output} {
    global Document
    if {[catch {read_input $input $format $has_walls} lines] || [catch {XGetTopLevelShapes Document}]} {
        fail mesh_invalid "Open CASCADE finds no shape in this [string toupper $format] file: it is damaged or cut off"
    }
    lassign [mesh_parts] faces empty
    if {$faces == $empty && [lsearch $lines "missing *"] < 0} {
        fail mesh_no_surface [expr {$faces ? "Open CASCADE could mesh none of the file's $faces faces"
                                           : "the file has no surfaces: at most curves, points or a drawing"}]
    }
    if {$empty > 0} {
        lappend lines "warning $empty of $faces faces could not be meshed, and are missing"
    }
    if {$faces > $empty} {
        WriteGltf Document model.glb -mergeFaces [expr {$faces > $::MOST_LOOSE_FACES}] -systemCoordSys Yup -nodeNameFormat product
    }
    write_text $output [join [list "shapeseek-cad $format" {*}$lines "" ""] \n]
    if {$faces > $empty} {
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
