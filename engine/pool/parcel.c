#include "engine/pool/parcel.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

#include "storage/folders.h"

void parcel_put(Parcel *parcel, Bytes bytes) {
    *APPEND(parcel->arena, parcel->parts, parcel->count) = (ParcelPart){bytes, -1};
}

void parcel_put_text(Parcel *parcel, const char *text) {
    parcel_put(parcel, bytes_of(text, text ? strlen(text) + 1 : 0));
}

void parcel_put_file(Parcel *parcel, int fd) {
    *APPEND(parcel->arena, parcel->parts, parcel->count) = (ParcelPart){{.size = fd_size(fd)}, fd};
}

Bytes parcel_take(Parcel *parcel) {
    return parcel_has_more(parcel) ? parcel->parts[parcel->taken++].bytes : (Bytes){0};
}

const char *parcel_take_text(Parcel *parcel) {
    Bytes bytes = parcel_take(parcel);
    return bytes.size && !bytes.data[bytes.size - 1] ? (const char *)bytes.data : NULL;
}

const void *parcel_take_sized(Parcel *parcel, size_t size) {
    Bytes bytes = parcel_take(parcel);
    return bytes.size == size ? bytes.data : arena_zeroed(parcel->arena, 1, size);
}

size_t parcel_size(const Parcel *parcel) {
    size_t size = 0;
    for (uint32_t i = 0; i < parcel->count; i++)
        size += parcel->parts[i].bytes.size;
    return size;
}

/* On the wire: the count, then for each part its size, followed by its bytes or carrying its file. */

typedef union {
    struct cmsghdr header;
    char space[CMSG_SPACE(sizeof(int))];
} FileSlip;

static bool transfer(const Wire *wire, bool sending, const void *data, size_t size, FileSlip *slip) {
    struct iovec left = {(void *)data, size};
    while (left.iov_len) {
        struct msghdr message = {.msg_iov = &left,
                                 .msg_iovlen = 1,
                                 .msg_control = slip,
                                 .msg_controllen = slip ? sizeof *slip : 0};
        ssize_t moved = sending ? sendmsg(wire->socket, &message, MSG_NOSIGNAL)
                                : recvmsg(wire->socket, &message, MSG_CMSG_CLOEXEC);
        if (moved > 0) {
            left = (struct iovec){(char *)left.iov_base + moved, left.iov_len - moved};
            slip = NULL;
        } else if (moved == 0 || (errno != EINTR && (errno != EAGAIN || !wire->keep_waiting ||
                                                     !wire->keep_waiting(wire->context)))) {
            return false;
        }
    }
    return true;
}

static bool send_part(const Wire *wire, const ParcelPart *part) {
    const size_t *size = &part->bytes.size;
    if (part->file < 0 || !*size)
        return transfer(wire, true, size, sizeof *size, NULL) &&
               transfer(wire, true, part->bytes.data, *size, NULL);
    FileSlip slip = {.space = {0}};
    slip.header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(&slip.header), &part->file, sizeof(int));
    return transfer(wire, true, size, sizeof *size, &slip);
}

bool parcel_send(const Wire *wire, const Parcel *parcel) {
    bool sent = transfer(wire, true, &parcel->count, sizeof parcel->count, NULL);
    for (uint32_t i = 0; sent && i < parcel->count; i++)
        sent = send_part(wire, &parcel->parts[i]);
    return sent;
}

static void unmap(void *mapping) {
    const Bytes *bytes = mapping;
    munmap((void *)bytes->data, bytes->size);
}

static bool receive_part(const Wire *wire, size_t *room, Parcel *parcel) {
    enum { PART_COST = 128 }; /* so that countless empty parts run out of room too */
    size_t size = 0;
    FileSlip slip = {0};
    bool from_server = !wire->keep_waiting;
    if (!transfer(wire, false, &size, sizeof size, from_server ? &slip : NULL) || *room < PART_COST ||
        size > *room - PART_COST)
        return false;
    *room -= size + PART_COST;
    if (slip.header.cmsg_type != SCM_RIGHTS) {
        parcel_put(parcel, bytes_of(arena_alloc(parcel->arena, size, 1), size));
        return transfer(wire, false, parcel->parts[parcel->count - 1].bytes.data, size, NULL);
    }
    int fd;
    memcpy(&fd, CMSG_DATA(&slip.header), sizeof fd);
    Bytes mapping = bytes_of(mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0), size);
    close(fd);
    if (mapping.data == MAP_FAILED)
        return false;
    arena_defer(parcel->arena, unmap, NEW_COPY(parcel->arena, Bytes, 1, &mapping));
    parcel_put(parcel, mapping);
    return true;
}

bool parcel_receive(const Wire *wire, size_t most_bytes, Arena *arena, Parcel *out) {
    *out = (Parcel){.arena = arena};
    uint32_t count = 0;
    bool received = transfer(wire, false, &count, sizeof count, NULL);
    for (uint32_t i = 0; received && i < count; i++)
        received = receive_part(wire, &most_bytes, out);
    return received;
}
