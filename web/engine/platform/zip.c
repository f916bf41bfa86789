// The part of libzip that the .npz reader calls, over the script's zip library. One archive is open
// at a time, and one member of it.
#include <zip.h>

struct zip {
    int members;
};

struct zip_file {
    uint8_t *bytes;
    size_t size, position;
};

// The number of members, or -1.
int IMPORT(zip_open)(const char *path);
int IMPORT(zip_locate)(const char *name);
double IMPORT(zip_size)(int index, int packed);
int IMPORT(zip_unpack)(int index, uint8_t *bytes);

zip_t *zip_open(const char *path, int flags, int *code) {
    static zip_t archive;
    (void)flags;
    *code = ZIP_ER_NOZIP;
    archive.members = host_zip_open(path);
    return archive.members < 0 ? NULL : &archive;
}

void zip_discard(zip_t *archive) {
    archive->members = 0;
}

zip_int64_t zip_get_num_entries(zip_t *archive, zip_flags_t flags) {
    (void)flags;
    return archive->members;
}

zip_int64_t zip_name_locate(zip_t *archive, const char *name, zip_flags_t flags) {
    (void)archive, (void)flags;
    return host_zip_locate(name);
}

int zip_stat_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags, zip_stat_t *facts) {
    (void)archive, (void)flags;
    facts->size = (zip_uint64_t)host_zip_size((int)index, 0);
    facts->comp_size = (zip_uint64_t)host_zip_size((int)index, 1);
    return 0;
}

zip_file_t *zip_fopen_index(zip_t *archive, zip_uint64_t index, zip_flags_t flags) {
    enum { MOST_BYTES = 1 << 28 };
    static zip_file_t member;
    (void)archive, (void)flags;
    double size = host_zip_size((int)index, 0);
    uint8_t *bytes = size <= MOST_BYTES ? malloc((size_t)size + 1) : NULL;
    if (!bytes || !host_zip_unpack((int)index, bytes)) {
        free(bytes);
        return NULL;
    }
    member = (zip_file_t){bytes, (size_t)size};
    return &member;
}

zip_int64_t zip_fread(zip_file_t *member, void *bytes, zip_uint64_t wanted) {
    size_t left = member->size - member->position;
    size_t size = wanted < left ? (size_t)wanted : left;
    memcpy(bytes, member->bytes + member->position, size);
    member->position += size;
    return size;
}

int zip_fclose(zip_file_t *member) {
    free(member->bytes);
    return 0;
}

const char *zip_strerror(zip_t *archive) {
    (void)archive;
    return "it is damaged, or past the page's limit of 256 MiB";
}

void zip_error_init_with_code(zip_error_t *error, int code) {
    error->zip_err = code;
}

const char *zip_error_strerror(zip_error_t *error) {
    (void)error;
    return "not a zip archive";
}

void zip_error_fini(zip_error_t *error) {
    (void)error;
}
