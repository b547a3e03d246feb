#pragma once

#include <array>

#include "core/option.hpp"

// How a table is read.

namespace limno::option {

using Type = Option::Type;

inline constexpr std::array<std::string_view, 2> decimal_names{"point", "comma"};
inline constexpr std::array<std::string_view, 3> date_order_names{"dmy", "mdy", "ymd"};

// Table
inline constexpr Option unit{.name = "unit",
                             .type = Type::pairs,
                             .placeholder = "COLUMN=UNIT",
                             .help = "Declare a column's unit, as secchi=cm",
                             .group = "Table"};
inline constexpr Option column{.name = "column",
                               .type = Type::pairs,
                               .placeholder = "HEADER=NAME",
                               .help = R"(Read a column as if it had another header, as "Chl F=chla ug/L"; _ drops it)",
                               .group = "Table"};
inline constexpr Option sheet{.name = "sheet",
                              .placeholder = "NAME",
                              .help = "The sheet of a workbook, or layer of a vector file",
                              .group = "Table"};
inline constexpr Option header_row{.name = "header_row",
                                   .type = Type::whole,
                                   .placeholder = "N",
                                   .help = "The line or row that holds the header",
                                   .least = 1,
                                   .most = 100'000,
                                   .when_absent = "found from the file",
                                   .group = "Table"};
inline constexpr Option code{.name = "code",
                             .type = Type::pairs,
                             .placeholder = "CODE=MEANING",
                             .help = "What a lab's code says of a result: measured, below, above or rejected",
                             .group = "Table"};
inline constexpr Option encoding{
    .name = "encoding", .placeholder = "NAME", .help = "The text encoding, such as GB18030", .group = "Table"};
inline constexpr Option decimal{.name = "decimal",
                                .type = Type::choice,
                                .help = "The decimal mark, where 1,234 is ambiguous",
                                .choices = decimal_names,
                                .group = "Table"};
inline constexpr Option date_order{.name = "date_order",
                                   .type = Type::choice,
                                   .help = "The order of day, month and year, where 01/02/2024 is ambiguous",
                                   .choices = date_order_names,
                                   .group = "Table"};
inline constexpr Option crs{.name = "crs",
                            .placeholder = "EPSG:N",
                            .help = "The samples' coordinate system",
                            .when_absent = "WGS 84 degrees",
                            .group = "Table"};
inline constexpr Option spectra{.name = "spectra",
                                .type = Type::path,
                                .placeholder = "TABLE",
                                .help = "A second table, whose bands are joined on by id",
                                .group = "Table"};

}  // namespace limno::option
