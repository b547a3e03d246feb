#pragma once

namespace limno {

enum class DateOrder { unknown, day_first, month_first, year_first };

}  // namespace limno
