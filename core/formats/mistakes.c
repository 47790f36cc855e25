#include "core/formats/mistakes.h"

#include <strings.h>

#include "core/formats/text.h"

#define APPLE_DOUBLE "\0\5\x16\7"
#define MARK(literal) literal, sizeof(literal) - 1

#define PICTURE(kind) ERROR_NOT_A_MESH, "this is a " kind " picture, not a 3D model"
#define SLICED(kind)  \
    ERROR_NOT_A_MESH, \
        "this is a sliced print file (" kind "), which holds no mesh: send the model that was sliced"
#define CLOUD(kind) \
    ERROR_MESH_NO_SURFACE, "this is a point cloud (" kind "), with no faces: it must be meshed first"
#define NATIVE(kind) \
    ERROR_UNSUPPORTED, "this is " kind ", which is not read here: export it as STL, 3MF, GLB or STEP"
#define WIDE(kind) ERROR_UNSUPPORTED, "this text is in " kind ": save it as UTF-8 or ASCII"

typedef struct {
    size_t offset;
    const char *mark;
    size_t size;
    ErrorCode code;
    const char *message;
} Mistake;

static const Mistake MISTAKES[] = {
    {0, MARK("version https://git-lfs"), ERROR_MESH_INCOMPLETE,
     "this is a Git LFS pointer, not the model itself: fetch that with `git lfs pull`"},
    {0, MARK("/annex/objects/"), ERROR_MESH_INCOMPLETE,
     "this is a git-annex pointer, not the model itself: fetch that with `git annex get`"},
    {0, MARK(APPLE_DOUBLE), ERROR_NOT_A_MESH,
     "this is macOS's metadata of a file (AppleDouble), not the file"},
    {0, MARK("L\0\0\0\1\x14\2\0"), ERROR_NOT_A_MESH,
     "this is a Windows shortcut, not the file that it leads to"},
    {0, MARK("\xff\xd8\xff"), PICTURE("JPEG")},
    {0, MARK("\x89PNG"), PICTURE("PNG")},
    {0, MARK("GIF8"), PICTURE("GIF")},
    {8, MARK("WEBP"), PICTURE("WebP")},
    {0, MARK("II*\0"), PICTURE("TIFF")},
    {0, MARK("MM\0*"), PICTURE("TIFF")},
    {4, MARK("ftyp"), ERROR_NOT_A_MESH, "this is a photo or a video, not a 3D model"},
    {0, MARK("%PDF"), ERROR_NOT_A_MESH, "this is a PDF document, not a 3D model"},
    {0, MARK("\xff\xfe\0\0"), WIDE("UTF-32")},
    {0, MARK("\0\0\xfe\xff"), WIDE("UTF-32")},
    {0, MARK("\xff\xfe"), WIDE("UTF-16")},
    {0, MARK("\xfe\xff"), WIDE("UTF-16")},
    {0, MARK("GCDE"), SLICED("binary G-code")},
    {0, MARK("\x19\0\xfd\x12"), SLICED("Chitubox")},
    {0, MARK("\x86\0\xfd\x12"), SLICED("Chitubox")},
    {0, MARK("\x06\x01\xfd\x12"), SLICED("Chitubox")},
    {0, MARK("\x07\x01\xfd\x12"), SLICED("Chitubox")},
    {0, MARK("ANYCUBIC"), SLICED("Anycubic")},
    {0, MARK("LASF"), CLOUD("LAS")},
    {0, MARK("ASTM-E57"), CLOUD("E57")},
    {0, MARK("# .PCD"), CLOUD("PCD")},
    {0, MARK("BLENDER"), NATIVE("a Blender project")},
    {0, MARK("\xd0\xcf\x11\xe0"),
     NATIVE("a program's own document (SolidWorks, Inventor, 3ds Max or Office)")},
    {0, MARK("3D Geometry File Format"), NATIVE("a Rhino model")},
    {0, MARK("V5_CFV2"), NATIVE("a CATIA model")},
    {0, MARK("AC10"), NATIVE("an AutoCAD drawing")},
    {0, MARK("PXR-USDC"), NATIVE("a USD scene")},
    {0, MARK("#usda"), NATIVE("a USD scene")},
    {0, MARK("#VRML"), NATIVE("a VRML scene")},
    {0, MARK("DRACO"), ERROR_UNSUPPORTED, "this is a bare Draco stream: Draco is read inside glTF and GLB"},
};

bool is_apple_double(Bytes file) {
    return STARTS_WITH(file, APPLE_DOUBLE);
}

static bool is_web_page(Text text) {
    static const char *const TAGS[] = {"<!doctype html", "<html", "<head", "<body", "<script", "<error>"};
    if (!text_more(&text) || *text.at != '<')
        return false;
    for (; text.at < text.end; text.at++)
        for (size_t t = 0; t < COUNT_OF(TAGS) && *text.at == '<'; t++)
            if ((size_t)(text.end - text.at) >= strlen(TAGS[t]) &&
                strncasecmp((const char *)text.at, TAGS[t], strlen(TAGS[t])) == 0)
                return true;
    return false;
}

static bool is_gcode(Text text) {
    enum { ENOUGH_LINES = 3 };
    int lines = 0;
    for (; lines < ENOUGH_LINES && text_more(&text); text_skip_line(&text)) {
        bool is_command =
            (*text.at == 'G' || *text.at == 'M') && text.end - text.at > 1 && is_digit(text.at[1]);
        if (!is_command && *text.at != ';')
            return false;
        lines++;
    }
    return lines == ENOUGH_LINES;
}

/* Lines that start with three numbers, after maybe one line of headings or a count. */
static bool is_point_list(Text text) {
    enum { ENOUGH_LINES = 4 };
    text_skip_line(&text);
    int lines = 0;
    for (Point point; lines < ENOUGH_LINES && text_more(&text) && text_point(&text, &point);
         text_skip_line(&text))
        lines++;
    return lines == ENOUGH_LINES;
}

/* UTF-16 without its mark: ASCII with every second byte zero. */
static bool is_wide_text(Bytes file) {
    enum { LOOKED_AT = 128 };
    if (file.size < LOOKED_AT)
        return false;
    int zero = file.data[0] != 0;
    for (int i = 0; i < LOOKED_AT; i += 2)
        if (file.data[i + zero] || file.data[i + !zero] < '\t')
            return false;
    return true;
}

static bool set_error(Error *error, ErrorCode code, const char *message) {
    error_set(error, code, "%s", message);
    return true;
}

bool is_mistake(Bytes file, Error *error) {
    enum { LOOKED_AT = 4096 };
    for (const Mistake *m = MISTAKES; m < MISTAKES + COUNT_OF(MISTAKES); m++)
        if (bytes_have_at(file, m->offset, m->mark, m->size))
            return set_error(error, m->code, m->message);
    if (is_wide_text(file))
        return set_error(error, WIDE("UTF-16"));
    if (!is_text(file))
        return false;
    Text text = text_of(bytes_head(file, LOOKED_AT));
    if (is_web_page(text))
        return set_error(
            error, ERROR_MESH_INVALID,
            "this is a web page (HTML), not a model: the link to it led to a log-in, an error or a preview");
    if (is_gcode(text))
        return set_error(error, SLICED("G-code"));
    return is_point_list(text) && set_error(error, CLOUD("rows of numbers"));
}
