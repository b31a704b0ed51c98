#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/spelling.h"
#include "cli/arguments.h"
#include "job/input.h"
#include "job/resources.h"
#include "job/table_output.h"
#include "keyed/key_codec.h"

// The options that the five CSV tools share, and what they mean.
namespace fanfold {

inline constexpr Option where_option = {"w,where", "EXPR", "use only the rows for which EXPR holds"};
inline constexpr Option add_option = {"a,add", "NAME=EXPR", "add a computed column, which comes last"};
inline constexpr Option columns_option = {"c,columns", "LIST",
                                          "write these columns: age,10,2-8,/^w/,new=old"};
inline constexpr Option exclude_option = {"x,exclude", "LIST", "write all but these columns"};
inline constexpr Option key_option = {"k,key", "LIST", "the columns that make the key"};
inline constexpr Option ignore_case_option = {"i,ignore-case", "",
                                              "keys are equal whatever their case or Unicode form"};
inline constexpr Option numeric_option = {"numeric", "",
                                          "keys are equal where their numbers are: 007, 7 and 7.0"};

enum class Writes { one_table, a_folder };

// The tool's own options, and then the shared ones.
std::vector<OptionGroup> with_csv_options(std::vector<Option> own, Writes writes = Writes::one_table);

Input input_from(const Arguments& arguments, std::vector<std::string> files);
Resources resources_from(const Arguments& arguments);
Spelling spelling_from(const Arguments& arguments);
Folding folding_from(const Arguments& arguments);
Destination destination_from(const Arguments& arguments);
std::optional<char> separator_from(const Arguments& arguments, std::string_view option);

}  // namespace fanfold
