/* FBX, Collada and Draco-compressed glTF, through assimp. It gets a file system that holds the upload alone,
 * under a name that picks the importer; it only parses, and the scene is checked and flattened as any other.
 */
#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/scene.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/formats/binary.h"
#include "core/formats/limits.h"
#include "core/formats/readers.h"
#include "core/formats/scene.h"

typedef struct {
    Bytes bytes;
    const char *name;
} Upload;

typedef struct {
    struct aiFile file;
    Bytes bytes;
    size_t at;
} Cursor;

static size_t cursor_read(struct aiFile *file, char *buffer, size_t size, size_t count) {
    Cursor *cursor = (Cursor *)file;
    size_t whole = size ? (cursor->bytes.size - cursor->at) / size : 0;
    count = count < whole ? count : whole;
    memcpy(buffer, cursor->bytes.data + cursor->at, count * size);
    cursor->at += count * size;
    return count;
}

static size_t cursor_tell(struct aiFile *file) {
    return ((Cursor *)file)->at;
}

static size_t cursor_size(struct aiFile *file) {
    return ((Cursor *)file)->bytes.size;
}

static enum aiReturn cursor_seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    Cursor *cursor = (Cursor *)file;
    size_t to = offset + (origin == aiOrigin_SET   ? 0
                          : origin == aiOrigin_CUR ? cursor->at
                                                   : cursor->bytes.size);
    if (to > cursor->bytes.size)
        return aiReturn_FAILURE;
    cursor->at = to;
    return aiReturn_SUCCESS;
}

static struct aiFile *open_upload(struct aiFileIO *system, const char *name, const char *mode) {
    const Upload *upload = (const Upload *)system->UserData;
    Cursor *cursor = strcmp(name, upload->name) == 0 && *mode == 'r' ? malloc(sizeof *cursor) : NULL;
    if (cursor)
        *cursor = (Cursor){.file = {.ReadProc = cursor_read,
                                    .TellProc = cursor_tell,
                                    .FileSizeProc = cursor_size,
                                    .SeekProc = cursor_seek},
                           .bytes = upload->bytes};
    return (struct aiFile *)cursor;
}

static void close_upload(__attribute__((unused)) struct aiFileIO *system, struct aiFile *file) {
    free(file);
}

static void release_import(void *imported) {
    aiReleaseImport(imported);
}

static const struct aiScene *import_upload(Upload upload, Arena *arena) {
    static const char *const UNWANTED[] = {
        AI_CONFIG_IMPORT_FBX_READ_MATERIALS,  AI_CONFIG_IMPORT_FBX_READ_TEXTURES,
        AI_CONFIG_IMPORT_FBX_READ_CAMERAS,    AI_CONFIG_IMPORT_FBX_READ_LIGHTS,
        AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, AI_CONFIG_IMPORT_FBX_READ_WEIGHTS};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    for (size_t i = 0; i < COUNT_OF(UNWANTED); i++)
        aiSetImportPropertyInteger(settings, UNWANTED[i], false);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, true);
    struct aiFileIO system = {open_upload, close_upload, (char *)&upload};
    const struct aiScene *imported = aiImportFileExWithProperties(upload.name, 0, &system, settings);
    aiReleasePropertyStore(settings);
    arena_defer(arena, release_import, (void *)imported);
    return imported;
}

static bool add_mesh(Soup *soup, const struct aiMesh *mesh) {
    uint32_t first = soup->point_count;
    if (!mesh || !mesh->mVertices || !mesh->mFaces)
        return true;
    if (!soup_reserve(soup, mesh->mNumVertices, mesh->mNumFaces))
        return false;
    for (const struct aiVector3D *v = mesh->mVertices; v < mesh->mVertices + mesh->mNumVertices; v++)
        soup->points[soup->point_count++] = (Point){{v->x, v->y, v->z}};
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        Outline outline = {0};
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            if (face->mIndices[k] >= mesh->mNumVertices)
                return FAIL(soup->error, ERROR_MESH_INVALID, "a face has a vertex index out of range");
            if (!soup_corner(soup, &outline, first + face->mIndices[k]))
                return false;
        }
        soup_close(soup, &outline);
    }
    return true;
}

static Affine affine_of(const struct aiMatrix4x4 *m) {
    return (Affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

/* assimp cuts a mesh into one piece for each material. The pieces of one node are joined again, and nodes
 * with the same pieces place the same part. */
typedef struct {
    const struct aiScene *imported;
    Scene scene;
    uint64_t points;
} Import;

static bool place_meshes(Import *import, uint32_t parent, const struct aiNode *node) {
    Scene *scene = &import->scene;
    char *id = NEW(scene->arena, char, 2 * sizeof *node->mMeshes * node->mNumMeshes + 1);
    for (unsigned m = 0; m < node->mNumMeshes; m++)
        sprintf(id + 2 * sizeof *node->mMeshes * m, "%08x", node->mMeshes[m]);
    uint32_t part, next = scene->node_count;
    if (!scene_node_called(scene, id, &part))
        return false;
    arena_free(scene->arena, id);
    Soup *soup = &scene->nodes[part].soup;
    for (unsigned m = 0; part == next && m < node->mNumMeshes; m++)
        if (node->mMeshes[m] < import->imported->mNumMeshes &&
            !add_mesh(soup, import->imported->mMeshes[node->mMeshes[m]]))
            return false;
    return within_limits(import->points += soup->point_count, 0, scene->error) &&
           scene_place(scene, parent, part, AFFINE_IDENTITY);
}

static bool add_node(Import *import, uint32_t parent, const struct aiNode *node, Affine place, int depth) {
    Scene *scene = &import->scene;
    uint32_t index = scene->node_count;
    if (!scene_add_nodes(scene, 1) || !scene_place(scene, parent, index, place))
        return false;
    if (depth > MOST_SCENE_DEPTH)
        return scene_check(scene);
    scene->nodes[index].name = node->mName.data;
    if (node->mNumMeshes && !place_meshes(import, index, node))
        return false;
    for (unsigned c = 0; c < node->mNumChildren; c++)
        if (!add_node(import, index, node->mChildren[c], affine_of(&node->mChildren[c]->mTransformation),
                      depth + 1))
            return false;
    return true;
}

bool assimp_read(Bytes file, ReadOptions options, Arena *arena, Reading *out, Error *error) {
    const struct aiScene *imported =
        import_upload((Upload){file, arena_printf(arena, "upload.%s", out->format)}, arena);
    if (!imported || !imported->mRootNode)
        return FAIL(error, ERROR_MESH_INVALID,
                    "the %s file is damaged or cut off, or of a version that assimp cannot read: %s",
                    out->format, aiGetErrorString());
    /* Outside glTF the root is assimp's own, and holds its change of unit and of the upward axis. */
    Affine place = strncmp(out->format, "gl", 2) == 0 ? affine_of(&imported->mRootNode->mTransformation)
                                                      : AFFINE_IDENTITY;
    Import import = {.imported = imported, .scene = scene_new(arena, error)};
    return add_node(&import, SCENE_ROOT, imported->mRootNode, place, 0) &&
           scene_finish(&import.scene, options, out);
}
