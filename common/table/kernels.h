#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace fanfold {

class Dialect;
class Marks;
class Number;

// A search for cell boundaries in each row of a batch.
struct BoundarySearch {
  std::span<const int32_t> first_ranks;  // of each row's first cell end
  // Ascending from 0. Boundary b is the end of a row's b-th cell, and boundary 0 the byte before the row.
  std::span<const uint32_t> boundaries;
  int32_t* grid;  // for each row, `stride` apart, the offset of each boundary; the first is given
  size_t stride;
};

// The loops that are compiled once for each instruction set. All text is padded.
struct Kernels {
  std::string_view name;
  // What listing costs for a set bit, and finding one boundary, in rough cycles.
  float bit_cost, boundary_cost;

  // Fills in all of `marks` but rows_size. There is a word for the offset just past the text too.
  void (*mark)(std::string_view text, const Dialect& dialect, Marks& marks);
  // Lists the offsets of the set bits in [from, to), stopping soon after `wanted`, and returns how many.
  // Writes up to 128 entries past `wanted`. `density` is how many a word has on average.
  size_t (*list_bits)(const uint64_t* mask, size_t from, size_t to, size_t wanted, float density,
                      int32_t* out);
  // A boundary that a row lacks gets any offset.
  void (*find_boundaries)(const Marks& marks, const BoundarySearch& search);
  // The offset of the first of any of these four bytes, or the text's size.
  size_t (*find_any)(std::string_view text, const char* four_bytes);
  void (*replace_byte)(std::span<char> text, char from, char to);
  // Reads cells as NumberParser would, as long as they are empty or plain decimals of up to eight bytes.
  // Returns how many, which may be a few less. It may write to all of `out`.
  size_t (*parse_short_numbers)(std::span<const std::string_view> cells, char point, Number* out);
};

// Those that this processor can run, the fastest first.
std::vector<const Kernels*> available_kernels();

// The fastest, unless the environment variable FANFOLD_SIMD names another.
const Kernels& kernels();
void force_kernels(const Kernels& chosen);

}  // namespace fanfold
