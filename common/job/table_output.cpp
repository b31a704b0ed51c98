#include "job/table_output.h"

#include "base/counters.h"
#include "io/sink.h"
#include "table/aligned_output.h"
#include "table/first_row.h"

namespace fanfold {

TableOutput::TableOutput(const Destination& destination, std::string_view header_row, char separator,
                         const Resources& resources)
    : separator_(separator), keeps_spaces_(destination.keeps_spaces) {
  const bool has_header = destination.start == Destination::Start::header && !header_row.empty();
  const std::string header = has_header ? take_guarded_first_row(header_row, separator) : "";
  awaits_first_row_ = !has_header && destination.start != Destination::Start::continuation;
  if (destination.is_sink) {
    const auto matches = [=, names = std::string(header_row),
                          first_row = first_row_](std::string_view start) {
      return has_header ? starts_with_header(start, header, separator)
                        : starts_alike(start, *first_row, names, separator);
    };
    output_ = open_sink(*destination.path, {header, matches}, resources.tmpdir);
    return;
  }
  output_ = destination.path ? open_output(*destination.path, resources.threads) : open_standard_output();
  if (destination.aligned) output_ = align_columns(std::move(output_), separator);
  output_->write(header);
}

void TableOutput::write(std::string_view rows, uint64_t count) {
  if (rows.empty()) return;
  if (std::exchange(awaits_first_row_, false))
    output_->write(*first_row_ = take_guarded_first_row(rows, separator_, keeps_spaces_));
  output_->write(rows);
  counters.rows_written += count;
}

void TableOutput::receive(Job& job) {
  job.deliver = [this](Parcel& parcel) { write(parcel.text.view(), parcel.rows); };
  job.flush = [this] { flush(); };
}

}  // namespace fanfold
