/* The layout is that of RFC 8878, sections 3.1.1.3 and 4.2:
 *
 *     block header u24 | literals header u40 | weights | 3 stream sizes u16 | 4 streams | 0
 *
 * Only a frame's first block has the weights, which describe the code. The final 0 says that there
 * are no matches. A stream is a quarter of the block, coded from its last byte to its first. */
#include "huffman.h"

#include <stdlib.h>

#include "base/bytes.h"
#include "base/cpu.h"
#include "base/memory.h"
#include "zstd_block.h"

enum {
    SYMBOLS = 128, /* the weights of more would have to be compressed themselves */
    MAX_CODE_BITS = 11,
    MIN_CHUNK_BYTES = 256,
    STREAMS = 4,
    LITERALS_HEADER_BYTES = 5,
    LITERALS_NEW_CODE = 2 | 3 << 2, /* and four streams, with sizes of 18 bits */
    LITERALS_SAME_CODE = 3 | 3 << 2,
    /* A code is fitted again after this much input, or once it does a tenth worse than at first. */
    REFIT_BYTES = 16 << 20,
    TALLY_ONE = 256,
};

/* The code of one or two bytes. `tally` is its length plus TALLY_ONE, or 0 if there is none, so
 * that one sum gives both the position in the output and the number of codes that were found. */
struct code {
    uint32_t bits, tally;
};

struct huffman {
    uint8_t lengths[SYMBOLS]; /* a symbol that has had a code always keeps one */
    int longest;
    double fitted_ratio;
    size_t bytes_since_fit;
    struct code singles[1 << 8], pairs[1 << 16];
};

struct huffman *dfs_huffman_new(void)
{
    return xcalloc(1, sizeof(struct huffman));
}

void dfs_huffman_free(struct huffman *huffman)
{
    free(huffman);
}

/* The lightest tree that has weight and is not `other`, or -1. Trees go by one of their symbols. */
static int lightest(const uint32_t *weights, int other)
{
    int best = -1;
    for (int i = 0; i < SYMBOLS; i++)
        if (weights[i] && i != other && (best < 0 || weights[i] < weights[best]))
            best = i;
    return best;
}

/* Huffman's algorithm. Returns the longest length. */
static int find_lengths(const uint32_t *counts, uint8_t *lengths)
{
    uint32_t weights[SYMBOLS];
    int tree_of[SYMBOLS], longest = 0;
    for (int i = 0; i < SYMBOLS; i++) {
        weights[i] = counts[i];
        tree_of[i] = i;
        lengths[i] = 0;
    }
    for (int a, b; (b = lightest(weights, a = lightest(weights, -1))) >= 0;) {
        weights[a] += weights[b];
        weights[b] = 0;
        for (int i = 0; i < SYMBOLS; i++) {
            if (tree_of[i] == a || tree_of[i] == b) {
                tree_of[i] = a;
                lengths[i]++;
                longest = MAX(longest, lengths[i]);
            }
        }
    }
    return longest;
}

/* zstd numbers the codes from the longest to the shortest, and then by symbol. */
static void assign_codes(struct huffman *huffman)
{
    int used[SYMBOLS], count = 0;
    uint32_t next = 0;
    for (int length = huffman->longest; length > 0; length--, next >>= 1) {
        for (int symbol = 0; symbol < SYMBOLS; symbol++) {
            if (huffman->lengths[symbol] == length) {
                huffman->singles[symbol] = (struct code){ next++, TALLY_ONE + (uint32_t)length };
                used[count++] = symbol;
            }
        }
    }
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < count; b++) {
            struct code first = huffman->singles[used[a]], second = huffman->singles[used[b]];
            uint32_t second_length = second.tally - TALLY_ONE;
            huffman->pairs[used[a] | used[b] << 8] =
                (struct code){ first.bits << second_length | second.bits,
                               first.tally + second_length };
        }
    }
}

/* Makes a code for the chunk. Returns false, keeping the old one, if it is not ASCII. */
static bool fit(struct huffman *huffman, struct slice chunk)
{
    uint32_t counts[SYMBOLS] = { ['\n'] = 1, [' '] = 1 }; /* a code needs two symbols */
    for (size_t i = 0; i < chunk.size; i++) {
        uint8_t byte = (uint8_t)chunk.data[i];
        if (byte >= SYMBOLS)
            return false;
        counts[byte]++;
    }
    for (int i = 0; i < SYMBOLS; i++)
        counts[i] += huffman->lengths[i] != 0;
    /* Making rare symbols less rare flattens the tree. */
    uint32_t least = (uint32_t)(chunk.size >> MAX_CODE_BITS) + 1;
    do {
        for (int i = 0; i < SYMBOLS; i++)
            counts[i] = counts[i] ? MAX(counts[i], least) : 0;
        least *= 2;
    } while ((huffman->longest = find_lengths(counts, huffman->lengths)) > MAX_CODE_BITS);
    assign_codes(huffman);
    return true;
}

/* Four bits for each symbol but the last, whose weight follows from the others. */
static char *write_weights(const struct huffman *huffman, char *out)
{
    int last = SYMBOLS - 1;
    while (!huffman->lengths[last])
        last--;
    *out++ = (char)(127 + last);
    memset(out, 0, SYMBOLS / 2);
    for (int i = 0; i < last; i++)
        if (huffman->lengths[i])
            out[i / 2] |= (char)((huffman->longest + 1 - huffman->lengths[i]) << (i % 2 ? 0 : 4));
    return out + (last + 1) / 2;
}

struct bit_writer {
    char *out;
    uint64_t bits, tally; /* the low six bits of the tally count those in `bits` */
};

static ALWAYS_INLINE void put_code(struct bit_writer *writer, struct code code)
{
    writer->bits |= (uint64_t)code.bits << (writer->tally & 63);
    writer->tally += code.tally;
}

static ALWAYS_INLINE void flush_bytes(struct bit_writer *writer)
{
    uint64_t whole = writer->tally & 56;
    store_u64(writer->out, writer->bits);
    writer->out += whole / 8;
    writer->bits >>= whole;
    writer->tally -= whole;
}

/* Returns the stream's end, or NULL if a byte has no code. */
static ALWAYS_INLINE char *write_stream(const struct huffman *huffman, struct slice bytes,
                                        char *out)
{
    struct bit_writer writer = { .out = out };
    const char *at = bytes.data + bytes.size;
    for (size_t odd = bytes.size % 8; odd; odd--) {
        put_code(&writer, huffman->singles[load_u8(--at)]);
        flush_bytes(&writer);
    }
    /* The codes of four bytes always fit the word, and those of eight nearly always. */
    for (; at > bytes.data; at -= 8) {
        put_code(&writer, huffman->pairs[load_u16(at - 2)]);
        put_code(&writer, huffman->pairs[load_u16(at - 4)]);
        struct code third = huffman->pairs[load_u16(at - 6)];
        struct code fourth = huffman->pairs[load_u16(at - 8)];
        if (UNLIKELY((writer.tally + third.tally + fourth.tally) & 64))
            flush_bytes(&writer);
        put_code(&writer, third);
        put_code(&writer, fourth);
        flush_bytes(&writer);
    }
    put_code(&writer, (struct code){ 1, 1 }); /* tells the reader where to begin */
    *writer.out = (char)writer.bits;
    size_t codes = bytes.size % 8 + bytes.size / 8 * 4;
    return writer.tally / TALLY_ONE == codes ? writer.out + 1 : NULL;
}

static ALWAYS_INLINE char *write_streams(const struct huffman *huffman, struct slice bytes,
                                         char *sizes)
{
    char *end = sizes + (STREAMS - 1) * sizeof(uint16_t);
    size_t quarter = (bytes.size + STREAMS - 1) / STREAMS;
    for (int i = 0; end && i < STREAMS; i++) {
        char *start = end;
        struct slice part = slice_of(bytes.data, MIN(quarter, bytes.size));
        bytes = slice_skip(bytes, part.size);
        end = write_stream(huffman, part, start);
        if (end && i < STREAMS - 1)
            store_u16(sizes + i * sizeof(uint16_t), (uint16_t)(end - start));
    }
    return end;
}

#if CPU_X86
TARGET_AVX2 static char *write_streams_bmi(const struct huffman *huffman, struct slice bytes,
                                           char *sizes)
{
    return write_streams(huffman, bytes, sizes);
}
#endif

/* Returns the block's end, or NULL if the code does not serve. */
static char *write_block(const struct huffman *huffman, struct slice bytes, bool first, bool last,
                         char *block)
{
    char *literals = block + BLOCK_HEADER_BYTES, *body = literals + LITERALS_HEADER_BYTES;
    char *sizes = first ? write_weights(huffman, body) : body, *end;
#if CPU_X86
    if (cpu_has_avx2())
        end = write_streams_bmi(huffman, bytes, sizes);
    else
#endif
        end = write_streams(huffman, bytes, sizes);
    if (!end || (size_t)(end - block) >= bytes.size)
        return NULL;

    uint64_t header = (first ? LITERALS_NEW_CODE : LITERALS_SAME_CODE) | bytes.size << 4 |
                      (uint64_t)(end - body) << 22;
    memcpy(literals, &header, LITERALS_HEADER_BYTES);
    *end++ = 0;
    block_write_header(block, BLOCK_COMPRESSED, (size_t)(end - literals), last);
    return end;
}

static size_t write_blocks(const struct huffman *huffman, struct slice chunk, char *out)
{
    _Static_assert(DFS_CHUNK_BYTES <= 2 * BLOCK_MAX_BYTES, "a chunk takes one block or two");
    struct slice head = slice_of(chunk.data, chunk.size / (chunk.size > BLOCK_MAX_BYTES ? 2 : 1));
    struct slice tail = slice_skip(chunk, head.size);
    char *end = write_block(huffman, head, true, !tail.size, out);
    if (end && tail.size)
        end = write_block(huffman, tail, false, true, end);
    return end ? (size_t)(end - out) : 0;
}

size_t dfs_huffman_pack(struct huffman *huffman, struct slice chunk, char *out)
{
    if (chunk.size < MIN_CHUNK_BYTES)
        return 0;
    huffman->bytes_since_fit += chunk.size;
    if (huffman->longest && huffman->bytes_since_fit < REFIT_BYTES) {
        size_t size = write_blocks(huffman, chunk, out);
        if (size && (double)size < 1.1 * huffman->fitted_ratio * (double)chunk.size + SYMBOLS)
            return size;
    }
    if (!fit(huffman, chunk))
        return 0;
    size_t size = write_blocks(huffman, chunk, out);
    huffman->fitted_ratio = (double)size / (double)chunk.size;
    huffman->bytes_since_fit = 0;
    return size;
}
