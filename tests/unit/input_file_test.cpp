#include "io/input_file.h"

#include <unistd.h>

#include <array>
#include <map>
#include <thread>

#include "scratch.h"

using namespace fanfold;
using doctest::Contains;

namespace {

const std::atomic<bool> never = false;

std::string read_all(const std::string& path, const Decoding& decoding = {}, size_t step = 100'000) {
  InputFile input(path, decoding, never);
  std::string all;
  std::string piece(step, '\0');
  while (const size_t count = input.read(piece.data(), step)) all.append(piece, 0, count);
  return all;
}

// Feeds a FIFO one byte at a time, and reads whenever that would not wait.
std::string read_trickle(const std::string& stored, const Decoding& decoding = {}) {
  std::filesystem::remove("fifo");
  REQUIRE(mkfifo("fifo", 0600) == 0);
  InputFile input("fifo", decoding, never);
  CHECK(input.would_wait());
  File writer = File::open("fifo", O_WRONLY);
  std::string all;
  std::array<char, 100> piece;
  for (const char byte : stored) {
    writer.write({&byte, 1});
    while (!input.would_wait()) all.append(piece.data(), input.read(piece.data(), piece.size()));
  }
  writer.close();
  while (const size_t count = input.read(piece.data(), piece.size())) all.append(piece.data(), count);
  return all;
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a plain file is read at any offset, and must not change") {
  for (const size_t count : {0, 3, 20'000}) {
    const std::string text = rows("a", count);
    put("f", text);
    const InputFile input("f", {}, never);
    REQUIRE(input.seekable());
    REQUIRE(input.size() == text.size());
    std::string half(text.size() / 2, '\0');
    input.read_at(half.data(), half.size(), half.size() / 2);
    CHECK(half == text.substr(half.size() / 2, half.size()));
    CHECK_NOTHROW(input.check_unchanged());
    CHECK(read_all("f") == text);
  }
  const InputFile input("f", {}, never);
  put("f", "more", std::ios::app);
  CHECK_THROWS_WITH(input.check_unchanged(), "f: the file grew while it was read");
  std::filesystem::resize_file("f", 10);
  char byte = 0;
  CHECK_THROWS_WITH(input.read_at(&byte, 1, 100'000), "f: the file shrank while it was read");
  CHECK_THROWS_WITH(read_all("."), ".: Is a directory");
}

TEST_CASE_FIXTURE(Scratch, "redirected standard input starts where it stands") {
  put("f", "skip\nkeep\n");
  const File usual = File::duplicate(STDIN_FILENO, "");
  dup2(File::open("f", O_RDONLY).descriptor(), STDIN_FILENO);
  lseek(STDIN_FILENO, 5, SEEK_SET);
  CHECK(InputFile("-", {}, never).size() == 5);
  CHECK(read_all("-") == "keep\n");
  CHECK(read_all("-").empty());
  dup2(usual.descriptor(), STDIN_FILENO);
}

TEST_CASE("a file with a false size is a stream") {
  CHECK_FALSE(InputFile("/proc/version", {}, never).seekable());
  CHECK(read_all("/proc/version") == Scratch::get("/proc/version"));
}

TEST_CASE_FIXTURE(Scratch, "compressed input") {
  const std::string text = rows("a", 50'000);
  const std::string brief = rows("b", 40);
  put("text", text);
  put("brief", brief);
  put("empty", "");
  for (const std::string tool : {"gzip", "zstd"}) {
    CAPTURE(tool);
    put("f", output_of(tool + " -c text brief empty text"));
    CHECK_FALSE(InputFile("f", {}, never).seekable());
    CHECK(InputFile("f", {}, never).memory() > 100'000);
    for (const size_t step : {7, 33, 70'001}) CHECK(read_all("f", {}, step) == (text + brief).append(text));

    const std::string stored = output_of(tool + " -c brief");
    CHECK(read_trickle(stored + stored) == brief + brief);
    for (size_t size = 4; size < stored.size(); ++size) {
      put("f", stored.substr(0, size));
      CHECK_THROWS_WITH(read_all("f"), Contains("data is cut short"));
    }
    std::string damaged = stored;
    damaged.back() ^= 1;
    put("f", damaged);
    CHECK_THROWS_WITH(read_all("f"), Contains("checksum is wrong"));
    put("f", stored + "more,rows\n");
    CHECK_THROWS_AS(read_all("f"), Error);
  }
  CHECK(read_trickle(output_of("gzip -c brief") + std::string(99, '\0')) == brief);
  CHECK(read_trickle(std::string("\x5A\x2A\x4D\x18\2\0\0\0hi", 10) + output_of("zstd -c brief")) == brief);
}

TEST_CASE_FIXTURE(Scratch, "compression that cannot be read is named") {
  put("f", output_of("echo a | zstd --long=27"));
  CHECK_THROWS_WITH(read_all("f", {"", 32 << 20}), Contains("32 MiB that --memory allows"));
  CHECK(read_all("f", {"", 128 << 20}) == "a\n");
  CHECK_THROWS_WITH(read_trickle("BZh91AY&SY..."), Contains("bzip2"));
  CHECK_THROWS_WITH(read_trickle(std::string("\xFD\x37zXZ\0..", 8)), Contains("xz"));
  for (const char* text : {"BZh9,id\n", "BZ", "(", ""}) CHECK(read_trickle(text) == text);
}

TEST_CASE_FIXTURE(Scratch, "converted input") {
  const std::string text = rows("é😀", 30'000);
  put("text", text);
  put("f", output_of("iconv -f UTF-8 -t UTF-16 text | gzip"));
  for (const size_t step : {3, 100'000}) CHECK(read_all("f", {"UTF-16"}, step) == text);
  CHECK(read_trickle(std::string("\x3D\xD8\0\xDE\n\0", 6), {"UTF-16LE"}) == "😀\n");
  CHECK(read_trickle("\xE0", {"CP1255"}) == "א");
  CHECK_THROWS_WITH(read_trickle("a\r\nb\x81", {"CP1252"}), "fifo: line 2: byte 5 is not valid CP1252");
  CHECK_THROWS_WITH(read_trickle({"a\0b", 3}, {"UTF-16LE"}), Contains("ends inside a UTF-16LE character"));
  CHECK_THROWS_WITH(read_trickle("abcd", {"UTF-16LE"}), Contains("plain ASCII"));
  CHECK_THROWS_AS(read_all("f", {"klingon"}), UsageError);

  put("f", "good\n\x81");
  InputFile input("f", {"CP1252"}, never);
  std::array<char, 100> bytes;
  CHECK(input.read(bytes.data(), bytes.size()) == 5);
  CHECK_THROWS_AS(input.read(bytes.data(), bytes.size()), Error);
}

TEST_CASE_FIXTURE(Scratch, "long input converts as iconv does, in encodings of single bytes and in others") {
  const std::map<std::string, std::string> samples{{"latin1", "Gebühr ÿé"},
                                                   {"CP1252", "€œ™"},
                                                   {"KOI8-R", "длинноесловобезлатиницы"},
                                                   {"CP1255", "שלום"},
                                                   {"CP1258", "Việt"},
                                                   {"IBM037", "Gebühr"},
                                                   {"SHIFT_JIS", "日本語ｶﾅ"},
                                                   {"ISO-2022-JP", "日本語"},
                                                   {"UTF-7", "é+日"},
                                                   {"UTF-8", "é😀"}};
  for (const auto& [encoding, words] : samples) {
    put("text", rows(words, 10'000));
    put("f", output_of("iconv -f UTF-8 -t " + encoding + " text"));
    const std::string expected = output_of("iconv -t UTF-8 -f " + encoding + " f");
    for (const size_t step : {41, 100'000}) CHECK((read_all("f", {encoding}, step) == expected));
  }
  put("f", std::string(100, '\n') + "\x80\x81" + std::string(100, '\n'));
  CHECK_THROWS_WITH(read_all("f", {"CP1252"}, 1000), "f: line 101: byte 102 is not valid CP1252");
}

TEST_CASE_FIXTURE(Scratch, "a read that waits can be cancelled") {
  REQUIRE(mkfifo("fifo", 0600) == 0);
  std::atomic<bool> cancelled = false;
  InputFile input("fifo", {}, cancelled);
  CHECK(input.is_pipe());
  const std::jthread canceller([&] { cancelled = true; });
  char byte = 0;
  CHECK_THROWS_AS(input.read(&byte, 1), Cancelled);
}
