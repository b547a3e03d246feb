#include <algorithm>
#include <map>

#include "core/error.hpp"
#include "core/text.hpp"
#include "table/columns.hpp"
#include "table/sources.hpp"

namespace limno {

void join_spectra(Table& table, const Table& spectra) {
  const Columns ours(table);
  const Columns theirs(spectra);
  const Role key = ours.find(Role::id) && theirs.find(Role::id) ? Role::id : Role::site;
  if (!ours.find(key) || !theirs.find(key))
    fail("{} and {} have no id in common to join on. Name one in each with --column \"HEADER=id\"", table.source,
         spectra.source);
  if (theirs.bands().empty())
    fail("{}: no column is a band. A band's header is its wavelength, such as 560 or Rrs_560", spectra.source);
  if (!ours.bands().empty()) fail("{}: it has bands of its own. Leave out --spectra", table.source);
  require_cells_within_limit(table.records.size() * (table.header.size() + spectra.header.size()), table.source);

  std::map<std::string, std::size_t> record_of;
  for (std::size_t record = 0; record < spectra.records.size(); ++record) {
    const std::string id = theirs.text(record, key);
    if (!is_blank(id) && !record_of.emplace(fold(id), record).second)
      fail("{}: there is a second spectrum of {}. Keep one for each sample", spectra.place(record), id);
  }
  std::vector<std::optional<std::size_t>> partners;
  for (std::size_t record = 0; record < table.records.size(); ++record) {
    const auto found = record_of.find(fold(ours.text(record, key)));
    partners.push_back(found == record_of.end() ? std::nullopt : std::optional(found->second));
  }
  if (std::ranges::count(partners, std::optional<std::size_t>()) == std::ssize(partners)) {
    fail("{}: none of its ids, such as {}, is among those of {}, such as {}. Write them alike", table.source,
         ours.text(0, key), spectra.source, theirs.text(0, key));
  }
  for (const std::size_t band : theirs.bands()) {
    table.header.push_back(spectra.header[band]);
    table.decimals.push_back(spectra.decimals[band]);
    for (std::size_t record = 0; record < partners.size(); ++record) {
      const std::optional<std::size_t> partner = partners[record];
      table.records[record].cells.push_back(partner ? spectra.records[*partner].cells[band] : "");
    }
  }
  table.format += ", joined to " + spectra.source;
}

}  // namespace limno
