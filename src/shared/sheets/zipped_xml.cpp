#include "sheets/zipped_xml.hpp"

#include <cpl_vsi.h>

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "geo/gdal.hpp"
#include "sheets/markup.hpp"

namespace limno {

ZippedXml::ZippedXml(const Path& workbook, const std::string& part) : source_(workbook.string()) {
  // Unpacked. A sheet with as many cells as the limit allows takes about this much.
  constexpr std::uintmax_t max_part_mb = 1500;

  const std::string name = fmt::format("/vsizip/{{{}}}/{}", workbook.string(), part);
  VSIStatBufL status;
  if (VSIStatL(name.c_str(), &status) == 0 && std::cmp_greater(status.st_size, max_part_mb * 1'000'000))
    fail_at(Code::over_limit, workbook.string(),
            "a sheet unpacks to more than {} MB, which is the limit. Save it as CSV", max_part_mb);
  VSILFILE* file = VSIFOpenL(name.c_str(), "rb");
  take_gdal_failure();
  if (!file) return;
  const auto read = [](void* from, char* bytes, int count) {
    return static_cast<int>(VSIFReadL(bytes, 1, static_cast<std::size_t>(count), static_cast<VSILFILE*>(from)));
  };
  const auto close = [](void* from) { return VSIFCloseL(static_cast<VSILFILE*>(from)); };
  reader_.reset(
      xmlReaderForIO(read, close, file, nullptr, nullptr, XML_PARSE_NONET | XML_PARSE_NOERROR | XML_PARSE_NOWARNING));
}

std::string_view ZippedXml::next() {
  check_interrupt();
  while (reader_) {
    const int status = xmlTextReaderRead(reader_.get());
    if (status < 0) fail_at(Code::damaged_file, source_, "the workbook is damaged. Save it again");
    if (status == 0) break;
    if (xmlTextReaderNodeType(reader_.get()) == XML_READER_TYPE_ELEMENT) return local_name();
  }
  return {};
}

std::string ZippedXml::attribute(std::string_view name) {
  std::string value;
  while (xmlTextReaderMoveToNextAttribute(reader_.get()) == 1) {
    if (local_name() == name) value = reinterpret_cast<const char*>(xmlTextReaderConstValue(reader_.get()));
  }
  xmlTextReaderMoveToElement(reader_.get());
  return value;
}

std::size_t ZippedXml::count(std::string_view name) {
  return static_cast<std::size_t>(std::clamp(parse_double(attribute(name)).value_or(1), 1.0, 1e8));
}

std::string ZippedXml::text() {
  const xmlNode* element = xmlTextReaderExpand(reader_.get());
  return element ? text_of(*element) : "";
}

std::string_view ZippedXml::local_name() const {
  return reinterpret_cast<const char*>(xmlTextReaderConstLocalName(reader_.get()));
}

}  // namespace limno
