#include "raster/netcdf.hpp"

#include <gdal_priv.h>
#include <gdal_vrt.h>

#include <algorithm>
#include <fstream>
#include <span>

#include "core/date.hpp"
#include "core/error.hpp"
#include "core/interrupt.hpp"
#include "core/text.hpp"
#include "raster/band_labels.hpp"
#include "raster/geolocation.hpp"
#include "raster/quantity.hpp"
#include "spectra/cameras.hpp"

namespace limno {
namespace {

/// Each as "key=value".
std::span<const char* const> items_of(GDALDataset& dataset, const char* domain) {
  const CSLConstList items = dataset.GetMetadata(domain);
  return {items, static_cast<std::size_t>(CSLCount(items))};
}

/// Those outside any group, in the file's order.
std::vector<std::string> variables_of(GDALDataset& file) {
  std::vector<std::string> names;
  for (const std::string_view item : items_of(file, "SUBDATASETS")) {
    const std::string_view name = item.substr(item.rfind(':') + 1);
    if (item.substr(0, item.find('=')).ends_with("_NAME") && !name.contains('/')) names.emplace_back(name);
  }
  return names;
}

/// The library reads the missing end of a classic file as zeros. It refuses a NetCDF-4 file that is cut short.
void require_whole_file(const Path& path) {
  constexpr std::string_view classic_mark = "CDF";
  std::string mark(classic_mark.size(), '\0');
  std::ifstream(path, std::ios::binary).read(mark.data(), std::ssize(mark));
  if (mark != classic_mark) return;
  const Dataset file(GDALDataset::Open(path.c_str(), GDAL_OF_MULTIDIM_RASTER));
  const std::shared_ptr<GDALGroup> root = file ? file->GetRootGroup() : nullptr;
  if (!root) return;
  std::uintmax_t wanted = 0;
  for (const std::string& name : root->GetMDArrayNames()) {
    const auto array = root->OpenMDArray(name);
    if (array && array->GetDataType().GetClass() == GEDTC_NUMERIC)
      wanted += array->GetTotalElementsCount() * array->GetDataType().GetSize();
  }
  if (const std::uintmax_t size = std::filesystem::file_size(path); size < wanted)
    fail(Code::damaged_file, "the file is cut short: it has {} bytes, and its variables take {}. Copy it again", size,
         wanted);
}

Dataset open_variable(const Path& path, const std::string& name) {
  check_interrupt();
  Dataset variable = try_open(fmt::format("NETCDF:\"{}\":{}", path.string(), name), DatasetKind::raster);
  if (!variable)
    fail(Code::damaged_file, "its variable {} cannot be read ({}). Copy or export the file again", name,
         take_gdal_failure());
  if (variable->GetRasterCount() != 1)
    fail(Code::wrong_file, "its variable {} has {} layers, which may be dates. Give a file of one scene", name,
         variable->GetRasterCount());
  return variable;
}

std::vector<std::string> best_reflectance(const std::vector<std::string>& variables) {
  std::vector<std::string> names = variables;
  std::erase_if(names, [](const std::string& name) {
    const std::string key = band_key(name);
    return !quantity_in(name) || !(parse_double(key) || wavelength_in_label(name) || is_band_label(key));
  });
  if (names.empty())
    fail(Code::wrong_file,
         "none of its variables ({}) is named as reflectance is, such as rhow_560, rhos_560, Rrs_560 or Rw560. Give "
         "ACOLITE's L2R or L2W file, or Polymer's output",
         join_some(variables));
  const std::optional<BandQuantity> best = quantity_in(std::ranges::min(names, {}, quantity_in));
  std::erase_if(names, [&](const std::string& name) { return quantity_in(name) != best; });
  return names;
}

std::optional<std::string> first_named(const std::vector<std::string>& variables, std::string_view names) {
  const auto found = std::ranges::find_first_of(variables, split(names, ' '), {}, casefold);
  if (found == variables.end()) return std::nullopt;
  return *found;
}

/// GDAL lists the attributes of a variable's axes with it.
bool has_axes_in_degrees(GDALDataset& variable) {
  return std::ranges::any_of(items_of(variable, ""),
                             [](std::string_view item) { return item.contains("#units=degrees_n"); });
}

/// From its axes, and the grid mapping that says what they measure.
std::optional<Placement> stated_placement(GDALDataset& variable) {
  std::array<double, 6> transform{};
  if (GDALGetGeoTransform(&variable, transform.data()) != CE_None) return std::nullopt;
  if (const OGRSpatialReference* reference = variable.GetSpatialRef(); reference != nullptr && !reference->IsEmpty())
    return Placement{.crs = Crs(*reference), .transform = transform};
  if (has_axes_in_degrees(variable)) return Placement{.crs = Crs::wgs84(), .transform = transform};
  return std::nullopt;
}

void require_same_size(GDALDataset& variable, const std::string& name, GDALDataset& stack) {
  if (variable.GetRasterXSize() != stack.GetRasterXSize() || variable.GetRasterYSize() != stack.GetRasterYSize())
    fail(Code::mismatched_inputs, "its variable {} is not on the grid of the others. Resample them to one grid", name);
}

std::optional<Placement> placement_from_coordinates(const Path& path, const std::vector<std::string>& variables,
                                                    GDALDataset& stack) {
  const auto latitude = first_named(variables, "lat latitude");
  const auto longitude = first_named(variables, "lon longitude");
  if (!latitude || !longitude) return std::nullopt;
  const Dataset latitudes = open_variable(path, *latitude);
  const Dataset longitudes = open_variable(path, *longitude);
  require_same_size(*latitudes, *latitude, stack);
  require_same_size(*longitudes, *longitude, stack);
  return fit_placement(*longitudes->GetRasterBand(1), *latitudes->GetRasterBand(1));
}

void add_band(GDALDataset& stack, Dataset variable, const std::string& name) {
  require_same_size(*variable, name, stack);
  GDALRasterBand& source = *variable->GetRasterBand(1);
  int block_width = 0;
  int block_height = 0;
  source.GetBlockSize(&block_width, &block_height);
  CPLStringList options;
  options.SetNameValue("BLOCKXSIZE", std::to_string(block_width).c_str());
  options.SetNameValue("BLOCKYSIZE", std::to_string(block_height).c_str());
  stack.AddBand(source.GetRasterDataType(), options.List());
  GDALRasterBand& band = *stack.GetRasterBand(stack.GetRasterCount());
  band.SetDescription(name.c_str());
  band.SetScale(source.GetScale());
  band.SetOffset(source.GetOffset());
  int has_nodata = 0;
  if (const double nodata = source.GetNoDataValue(&has_nodata); has_nodata != 0) band.SetNoDataValue(nodata);
  // The wavelength in a name is the one that a table of the same scene has too.
  if (!wavelength_in_label(name)) band.SetMetadataItem("wavelength", source.GetMetadataItem("wavelength"));
  VRTAddSimpleSource(&band, &source, -1, -1, -1, -1, -1, -1, -1, -1, nullptr, VRT_NODATA_UNSET);
  // The stack now holds the variable, and closes it.
  variable.release()->ReleaseRef();
}

void copy_attributes(GDALDataset& file, GDALDataset& stack) {
  stack.SetMetadata(file.GetMetadata());
  for (const char* name : {"isodate", "sensing_time", "start_time", "time_coverage_start", "start_date"}) {
    const char* time = file.GetMetadataItem(fmt::format("NC_GLOBAL#{}", name).c_str());
    if (time == nullptr || !find_date(time)) continue;
    stack.SetMetadataItem("ACQUISITIONDATETIME", time);
    return;
  }
}

}  // namespace

Dataset stack_variables(GDALDataset& file, const Path& path) {
  require_whole_file(path);
  const std::vector<std::string> variables = variables_of(file);
  const std::vector<std::string> reflectance = best_reflectance(variables);
  const Dataset first = open_variable(path, reflectance.front());
  Dataset stack(GDALDataset::FromHandle(VRTCreate(first->GetRasterXSize(), first->GetRasterYSize())));
  copy_attributes(file, *stack);

  std::optional<Placement> placement = stated_placement(*first);
  // Without axes GDAL guesses whether to turn a variable upside down, and can guess differently for the latitudes.
  std::optional<CPLConfigOptionSetter> as_stored;
  if (!placement) {
    as_stored.emplace("GDAL_NETCDF_BOTTOMUP", "NO", false);
    placement = placement_from_coordinates(path, variables, *stack);
  }
  if (placement) {
    stack->SetSpatialRef(&placement->crs.reference());
    GDALSetGeoTransform(stack.get(), placement->transform.data());
  }

  for (const std::string& name : reflectance) add_band(*stack, open_variable(path, name), name);
  if (const auto name = first_named(variables, "l2_flags bitmask")) {
    Dataset flags = open_variable(path, *name);
    // NASA's processors use the same name for other bits, which they list.
    if (*name == "l2_flags" && flags->GetRasterBand(1)->GetMetadataItem("flag_meanings") != nullptr &&
        file.GetMetadataItem("NC_GLOBAL#generated_by") == nullptr)
      fail(Code::wrong_file,
           "its l2_flags are not ACOLITE's, so its clouds cannot be masked. Save the masked bands as a GeoTIFF");
    add_band(*stack, std::move(flags), *name);
  }
  return stack;
}

}  // namespace limno
