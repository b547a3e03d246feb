#include "table/table_options.hpp"

#include "options/imagery.hpp"

namespace limno {

TableOptions table_options_from(const Arguments& arguments) {
  const auto decimal = arguments.choice(option::decimal, {DecimalMark::point, DecimalMark::comma});
  const auto date_order =
      arguments.choice(option::date_order, {DateOrder::day_first, DateOrder::month_first, DateOrder::year_first});
  return {.sheet = arguments.text(option::sheet),
          .header_row = static_cast<std::size_t>(arguments.number(option::header_row).value_or(0)),
          .encoding = arguments.text(option::encoding),
          .crs = arguments.text(option::crs),
          .decimal = decimal.value_or(DecimalMark::unknown),
          .date_order = date_order.value_or(DateOrder::unknown),
          .units = arguments.texts(option::unit),
          .names = arguments.texts(option::column),
          .codes = arguments.texts(option::code),
          .spectra = arguments.path(option::spectra)};
}

TableOptions spectra_table_options_from(const Arguments& arguments) {
  TableOptions options = table_options_from(arguments);
  options.is_rrs = arguments.has(option::rrs);
  return options;
}

}  // namespace limno
