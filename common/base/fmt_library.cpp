// The compiled part of fmt, for <fmt/core.h>. libfmt.so would load the shared libstdc++ at every start.
#include <fmt/format-inl.h>

template fmt::detail::thousands_sep_result<char> fmt::detail::thousands_sep_impl<char>(locale_ref);
template char fmt::detail::decimal_point_impl<char>(locale_ref);
