#include "cli/run.h"

#include <fmt/core.h>

#include <cstdio>
#include <new>

#include "base/error.h"
#include "base/text.h"
#include "cli/process.h"
#include "io/output.h"

namespace fanfold {
namespace {

// The text around the offset, over a line with a caret.
std::string pointer_to(std::string_view text, size_t offset) {
  constexpr size_t most_before = 50;
  constexpr size_t most_after = 20;
  const std::string_view before = text.substr(0, offset);
  const std::string_view after = text.substr(before.size());
  const size_t dropped = std::max(character_count(before), most_before) - most_before;
  const std::string left =
      (dropped > 0 ? "..." : "") + printable(before.substr(character_offset(before, dropped)));
  const size_t kept = character_offset(after, most_after + most_before - (character_count(before) - dropped));
  return fmt::format("  {}{}{}\n  {}^\n", left, printable(after.substr(0, kept)),
                     kept < after.size() ? "..." : "", std::string(display_width(left), ' '));
}

class Report {
 public:
  explicit Report(std::string_view tool) : tool_(tool) {}

  void add(const Error& error, std::string_view pointer = {}) {
    failure_ = line(error.what()).append(pointer);
    if (!error.hint().empty()) failure_ += line("hint: " + error.hint());
  }

  // In one write, so that the lines of jobs that run side by side do not mix.
  void print() const {
    std::string text;
    for (const std::string& notice : take_notices()) text += line(notice);
    text += failure_;
    std::fwrite(text.data(), 1, text.size(), stderr);
  }

 private:
  std::string line(std::string_view message) const {
    return fmt::format("{}: {}\n", tool_, printable(message));
  }

  std::string_view tool_;
  std::string failure_;
};

void print(std::string_view text) {
  const std::unique_ptr<Output> output = open_standard_output();
  output->write(text);
  output->finish();
}

}  // namespace

int run_tool(const Usage& usage, int argc, const char* const* argv, void (*tool)(const Arguments&)) {
  set_up_process();
  Report report(usage.tool);
  int status = 1;
  try {
    const Arguments arguments(usage, argc, argv);
    if (arguments.has("help")) {
      print(help_text(usage));
    } else if (arguments.has("version")) {
      print(fmt::format("{} (Fanfold) {}\n", usage.tool, FANFOLD_VERSION));
    } else {
      tool(arguments);
    }
    status = 0;
  } catch (const SyntaxError& error) {
    report.add(error, pointer_to(error.text(), error.offset()));
    status = 2;
  } catch (const UsageError& error) {
    report.add(error);
    status = 2;
  } catch (const Error& error) {
    report.add(error);
  } catch (const std::bad_alloc&) {
    report.add(Error("out of memory", "raise the limit (ulimit -v), or lower --memory or --threads"));
  } catch (const std::exception& error) {
    report.add(Error(error.what()));
  }
  report.print();
  return status;
}

}  // namespace fanfold
