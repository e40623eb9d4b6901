#include "cli/image/archive.h"

#include "cli/image/layout.h"
#include "cli/image/workspace.h"
#include "cli/process.h"
#include "cli/quoting.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BLOBS "blobs/sha256"
#define MEDIA_TYPE "\"mediaType\":\"application/vnd.oci.image."
#ifdef __aarch64__
#define ARCHITECTURE "arm64"
#else
#define ARCHITECTURE "amd64"
#endif

enum {
    DIGEST_LENGTH = 64
};

typedef struct {
    const char *digest;
    long long size;
} Blob;

static void make_folder(const char *path) {
    if (mkdir(path, 0755) != 0)
        give_up_on("create", path);
}

/* Nothing of the time, the user or the file system's order gets in. */
static void pack(const char *folder, const char *archive) {
    unsetenv("TAR_OPTIONS");
    run_tool((const char *[]){"tar", "--create", "--format=gnu", "--sort=name", "--mtime=@0",
                              "--owner=0", "--group=0", "--numeric-owner",
                              "--mode=u=rwX,go=rX,ug-s", "--file", archive, "--directory", folder,
                              ".", NULL});
}

static Blob store(const char *path) {
    const char *const command[] = {find_program("sha256sum"), path, NULL};
    const List words = command[0] ? output_of(command, (const char *[]){NULL}, ' ') : (List){0};
    struct stat facts;
    if (words.count == 0 || strlen(words.items[0]) != DIGEST_LENGTH)
        give_up("nothing was written, because sha256sum failed or is not installed");
    if (stat(path, &facts) != 0 || rename(path, format("image/" BLOBS "/%s", words.items[0])) != 0)
        give_up_on("write", "the image");
    return (Blob){words.items[0], facts.st_size};
}

static const char *descriptor(const char *kind, Blob blob, const char *more) {
    return format("{" MEDIA_TYPE "%s\",\"digest\":\"sha256:%s\",\"size\":%lld%s}", kind,
                  blob.digest, blob.size, more);
}

static const char *json_strings(List texts) {
    char *json = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&json, &size);
    for (size_t i = 0; stream && i < texts.count; i++)
        put_json_string(stream, i ? "," : "", texts.items[i]);
    if (!stream || fclose(stream) != 0)
        give_up_on("write", "the image");
    return json;
}

static Blob store_configuration(const Contents *contents, char **arguments, const Blob *layers) {
    List command = {0};
    for (; *arguments; arguments++)
        append(&command, *arguments);
    return store(write_file(
        "configuration",
        format("{\"created\":\"1970-01-01T00:00:00Z\",\"architecture\":\"" ARCHITECTURE
               "\",\"os\":\"linux\","
               "\"config\":{\"User\":\"65532:65532\",\"WorkingDir\":\"/"
               "\",\"Env\":[%s],\"Entrypoint\":[%s],\"Cmd\":[%s]},"
               "\"rootfs\":{\"type\":\"layers\",\"diff_ids\":[\"sha256:%s\",\"sha256:%s\"]}}",
               json_strings(contents->variables), json_strings(contents->entry_point),
               json_strings(command), layers[LIBRARY_LAYER].digest, layers[PROGRAM_LAYER].digest)));
}

/* containerd takes a name as it stands, so it must be spelled as Docker will look it up. */
static const char *full_name(const char *tag) {
    const size_t first = strcspn(tag, "/");
    if (!tag[first])
        return format("docker.io/library/%s", tag);
    return strcspn(tag, ".:") < first || starts_with(tag, "localhost/")
               ? tag
               : format("docker.io/%s", tag);
}

static void write_indexes(Blob manifest, Blob configuration, const Blob *layers, const char *tag) {
    const char *names = format(",\"annotations\":{\"io.containerd.image.name\":\"%s\","
                               "\"org.opencontainers.image.ref.name\":\"%s\"}",
                               full_name(tag), strrchr(tag, ':') + 1);
    write_file("image/oci-layout", "{\"imageLayoutVersion\":\"1.0.0\"}");
    write_file("image/index.json",
               format("{\"schemaVersion\":2," MEDIA_TYPE "index.v1+json\",\"manifests\":[%s]}",
                      descriptor("manifest.v1+json", manifest, names)));
    /* Docker without containerd's image store reads only this. */
    write_file("image/manifest.json",
               format("[{\"Config\":\"" BLOBS "/%s\",\"RepoTags\":[\"%s\"],"
                      "\"Layers\":[\"" BLOBS "/%s\",\"" BLOBS "/%s\"]}]",
                      configuration.digest, tag, layers[LIBRARY_LAYER].digest,
                      layers[PROGRAM_LAYER].digest));
}

const char *write_archive(const Contents *contents, char **arguments, const char *tag) {
    static const char *const FOLDERS[LAYER_COUNT] = {"libraries", "program"};
    Blob layers[LAYER_COUNT];
    lay_out(&contents->parts, FOLDERS);
    make_folder("image");
    make_folder("image/blobs");
    make_folder("image/" BLOBS);
    for (Layer layer = 0; layer < LAYER_COUNT; layer++) {
        show_progress(format("packing the %s", FOLDERS[layer]));
        /* A program that is also a library leaves its own layer empty. */
        mkdir(FOLDERS[layer], 0755);
        pack(FOLDERS[layer], "layer");
        layers[layer] = store("layer");
    }
    const Blob configuration = store_configuration(contents, arguments, layers);
    const Blob manifest = store(
        write_file("manifest", format("{\"schemaVersion\":2," MEDIA_TYPE
                                      "manifest.v1+json\",\"config\":%s,\"layers\":[%s,%s]}",
                                      descriptor("config.v1+json", configuration, ""),
                                      descriptor("layer.v1.tar", layers[LIBRARY_LAYER], ""),
                                      descriptor("layer.v1.tar", layers[PROGRAM_LAYER], ""))));
    write_indexes(manifest, configuration, layers, tag);
    show_progress("writing the archive");
    pack("image", ARCHIVE_NAME);
    return manifest.digest;
}
