// Simulated products, laid out as real products' metadata and their processors' code say.

#include <gdal_priv.h>

#include <catch2/generators/catch_generators.hpp>

#include <cmath>
#include <map>
#include <numbers>

#include "core/text.hpp"
#include "inspect/inspect.hpp"
#include "mapping/map_key.hpp"
#include "masks/scene.hpp"
#include "support/archives.hpp"
#include "support/survey.hpp"

namespace limno {
namespace {

using Colour = std::array<double, 5>;
// Blue, green, red, near-infrared and short-wave infrared.
constexpr Colour lake{0.03, 0.05, 0.03, 0.01, 0.002};
constexpr Colour muddy{0.06, 0.11, 0.13, 0.09, 0.004};
constexpr Colour algae{0.04, 0.10, 0.05, 0.25, 0.02};
constexpr Colour white{0.5, 0.5, 0.5, 0.52, 0.4};

/// The whole of a scene through its masks.
struct Seen {
  Seen(const Path& image, const Path& outline, const Preprocessing& preprocessing = {})
      : scene(image, {}, outline, preprocessing),
        patch(MaskedReader(scene, scene.image().spectral_bands(), 4).read(scene.grid().whole())) {}

  [[nodiscard]] Flags flags(int x, int y) const { return patch.flags[patch.window.index(x, y)]; }
  [[nodiscard]] float green(int x, int y) const { return patch.reflectance[patch.window.index(x, y), 1]; }

  Scene scene;
  Patch patch;
};

TestImage counts(int pixel_m, const std::function<double(int east_m, int south_m)>& count) {
  return {.width = 1200 / pixel_m,
          .height = 600 / pixel_m,
          .wavelengths = {0},
          .value = [=](int x, int y, int) { return std::round(count(x * pixel_m, y * pixel_m)); },
          .type = "UInt16",
          .transform = {380'000, 1.0 * pixel_m, 0, 2'132'000, 0, -1.0 * pixel_m}};
}

void write_jpeg_2000(const Path& path, const TestImage& image) {
  const Folder scratch;
  const Dataset source = try_open(write_image(scratch / "a.tif", image), DatasetKind::raster);
  std::filesystem::create_directories(path.parent_path());
  GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("JP2OpenJPEG");
  REQUIRE(driver != nullptr);
  const std::array<const char*, 3> lossless{"REVERSIBLE=YES", "QUALITY=100", nullptr};
  REQUIRE(Dataset(driver->CreateCopy(path.c_str(), source.get(), FALSE, lossless.data(), nullptr, nullptr)));
}

/// A lake with a row of patches, each 120 m square: its class in SCL, and its colour.
std::pair<int, Colour> sentinel_surface(int east_m, int south_m) {
  constexpr auto patches = std::to_array<std::pair<int, Colour>>(
      {{9, white}, {10, lake}, {3, lake}, {11, white}, {5, muddy}, {2, lake}, {4, algae}, {6, lake}, {8, algae}});
  const auto patch = static_cast<std::size_t>(east_m / 120);
  if (south_m / 120 != 2 || patch >= patches.size()) return {6, lake};
  return patches.at(patch);
}

/// Acquired in 2019, so that only its baseline can tell its offset.
Path write_safe(Folder& folder, const std::string& baseline, int offset, const std::string& level = "2A") {
  const std::string top = "product/S2A_MSIL" + level + "_20190511T035709_R004_T47QLB.SAFE/";
  const std::string granule = "GRANULE/L2A_T47QLB_A020281_20190511T040512/";
  std::string listed;
  const auto add = [&](const std::string& layer, int pixel_m, const std::function<double(int, int)>& count) {
    const std::string name = fmt::format("{0}IMG_DATA/R{1}m/T47QLB_20190511T035709_{2}_{1}m", granule, pixel_m, layer);
    listed += fmt::format("<IMAGE_FILE>{}</IMAGE_FILE>", name);
    write_jpeg_2000(folder / (top + name + ".jp2"), counts(pixel_m, count));
  };
  for (const auto& [name, pixel_m, band] : {std::tuple("B02", 10, 0UZ),
                                            {"B03", 10, 1},
                                            {"B03", 20, 1},
                                            {"B04", 10, 2},
                                            {"B08", 10, 3},
                                            {"B11", 20, 4},
                                            {"B11", 60, 4}}) {
    add(name, pixel_m, [&](int east, int south) {
      return south >= 540 ? 0 : 10'000 * sentinel_surface(east, south).second.at(band) - offset;
    });
  }
  add("AOT", 10, [](int, int) { return 150; });
  add("SCL", 20, [](int east, int south) { return south >= 540 ? 0 : sentinel_surface(east, south).first; });
  add("SCL", 60, [](int, int) { return 9; });
  write_jpeg_2000(folder / (top + granule + "QI_DATA/MSK_DETFOO_B03.jp2"), counts(10, [](int, int) { return 4; }));
  std::string offsets;
  for (int band = 0; offset != 0 && band < 13; ++band)
    offsets += fmt::format(R"(<BOA_ADD_OFFSET band_id="{}">{}</BOA_ADD_OFFSET>)", band, offset);
  folder.write(top + "MTD_MSIL" + level + ".xml", fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<n1:Level-2A_User_Product xmlns:n1="urn:test"><n1:General_Info>
<Product_Info><PROCESSING_BASELINE>{}</PROCESSING_BASELINE>
<Product_Organisation><Granule_List><Granule>{}</Granule></Granule_List></Product_Organisation></Product_Info>
<Product_Image_Characteristics><QUANTIFICATION_VALUES_LIST>
<BOA_QUANTIFICATION_VALUE unit="none">10000</BOA_QUANTIFICATION_VALUE>
<AOT_QUANTIFICATION_VALUE unit="none">1000.0</AOT_QUANTIFICATION_VALUE></QUANTIFICATION_VALUES_LIST>
<BOA_ADD_OFFSET_VALUES_LIST>{}</BOA_ADD_OFFSET_VALUES_LIST>
</Product_Image_Characteristics></n1:General_Info></n1:Level-2A_User_Product>)",
                                                              baseline, listed, offsets));
  return folder / top;
}

using Field = std::function<double(int x, int y)>;

Field everywhere(double value) {
  return [=](int, int) { return value; };
}

/// A NetCDF file of 40 by 30 pixels.
class NetcdfFile {
 public:
  NetcdfFile(const Path& path, const std::string& down, const std::string& across, const std::string& format = "NC4") {
    start_gdal();
    GDALDriver* driver = GetGDALDriverManager()->GetDriverByName("netCDF");
    REQUIRE(driver != nullptr);
    CPLStringList options;
    options.SetNameValue("FORMAT", format.c_str());
    file_.reset(driver->CreateMultiDimensional(path.c_str(), nullptr, options.List()));
    REQUIRE(file_);
    root_ = file_->GetRootGroup();
    axes_ = {root_->CreateDimension(down, "", "", 30), root_->CreateDimension(across, "", "", 40)};
  }

  void describe(const std::string& name, const std::string& text) { set(*root_, name, text); }

  void add_axis(std::size_t axis, double first, double step, const std::string& unit, const std::string& meaning) {
    std::vector<double> values;
    while (values.size() < axes_[axis]->GetSize()) values.push_back(first + step * static_cast<double>(values.size()));
    const auto array =
        root_->CreateMDArray(axes_[axis]->GetName(), {axes_[axis]}, GDALExtendedDataType::Create(GDT_Float64));
    set(*array, "units", unit);
    set(*array, "standard_name", meaning);
    write(*array, values);
  }

  /// The default grid of a TestImage, with pixels of 10 m.
  void add_projection() {
    add_axis(0, 2'131'995, -10, "m", "projection_y_coordinate");
    add_axis(1, 380'005, 10, "m", "projection_x_coordinate");
    const auto mapping = root_->CreateMDArray("transverse_mercator", {}, GDALExtendedDataType::Create(GDT_Float64));
    set(*mapping, "grid_mapping_name", "transverse_mercator");
    set(*mapping, "crs_wkt", Crs::named("EPSG:32647").reference().exportToWkt());
    is_projected_ = true;
  }

  /// Of the same grid, whose rows sag by `sag_m` in the middle.
  void add_coordinates(const std::string& latitude, const std::string& longitude, double sag_m = 0) {
    const Reprojection to_degrees(Crs::named("EPSG:32647"), Crs::wgs84());
    const auto place = [&](int x, int y) {
      const double sag = sag_m * std::sin(x * std::numbers::pi / 39);
      return to_degrees({380'005.0 + 10 * x, 2'131'995.0 - 10 * y - sag}).value_or(Point());
    };
    add(latitude, [&](int x, int y) { return place(x, y).y; });
    add(longitude, [&](int x, int y) { return place(x, y).x; });
  }

  void add(const std::string& name, const Field& field, GDALDataType type = GDT_Float32) {
    std::vector<double> values;
    for (const Pixel pixel : lattice_within({0, 0, 40, 30}, 1)) values.push_back(field(pixel.column, pixel.row));
    const auto array = root_->CreateMDArray(name, axes_, GDALExtendedDataType::Create(type));
    if (is_projected_) set(*array, "grid_mapping", "transverse_mercator");
    write(*array, values);
  }

 private:
  static void set(GDALIHasAttribute& owner, const std::string& name, const std::string& text) {
    REQUIRE(owner.CreateAttribute(name, {}, GDALExtendedDataType::CreateString(), nullptr)->Write(text.c_str()));
  }
  static void write(GDALMDArray& array, const std::vector<double>& values) {
    std::vector<std::size_t> sizes;
    for (const auto& axis : array.GetDimensions()) sizes.push_back(axis->GetSize());
    REQUIRE(array.Write(std::array<GUInt64, 2>{}.data(), sizes.data(), nullptr, nullptr,
                        GDALExtendedDataType::Create(GDT_Float64), values.data()));
  }

  Dataset file_;
  std::shared_ptr<GDALGroup> root_;
  std::vector<std::shared_ptr<GDALDimension>> axes_;
  bool is_projected_ = false;
};

constexpr std::array netcdf_nm{492, 560, 665, 833};

/// Differs from row to row, so that a file that is read upside down shows.
double sloping(std::size_t band, int x, int y) { return lake.at(band) + 0.0001 * x + 0.0003 * y; }

float green_at(const Image& image, Point world) {
  const Point pixel = image.grid().placement.to_pixel(world);
  return image.read({static_cast<int>(pixel.x), static_cast<int>(pixel.y), 1, 1}, image.spectral_bands())[0, 1];
}

/// Each of the first columns has one value of the quality layer, and a reflectance only if `keeps` it.
void add_flagged_water(NetcdfFile& file, const std::string& prefix, const std::string& layer,
                       const std::vector<std::pair<int, bool>>& columns) {
  const auto column = [&](int x) {
    return std::cmp_less(x, columns.size()) ? columns[static_cast<std::size_t>(x)] : std::pair(0, true);
  };
  for (std::size_t band = 0; band < netcdf_nm.size(); ++band)
    file.add(fmt::format("{}{}", prefix, netcdf_nm.at(band)),
             [&](int x, int) { return column(x).second ? lake.at(band) : NAN; });
  file.add(layer, [&](int x, int) { return column(x).first; }, GDT_Int32);
}

}  // namespace

TEST_CASE("a Sentinel-2 product takes its offset from its metadata, as a folder or a zip", "[raster]") {
  const auto [baseline, offset] = GENERATE(std::pair("05.00", -1000), std::pair("02.12", 0));
  Folder folder;
  const Path safe = write_safe(folder, baseline, offset);
  const Path zip = write_zip(folder / "download.zip", folder / "product");
  for (const Path& path : {safe, folder / "product", safe / "MTD_MSIL2A.xml", safe / "GRANULE", zip}) {
    INFO(path);
    const Image image(path, {});
    CHECK(wavelengths_of(image.spectral_bands()) == std::vector<double>{492, 560, 665, 833, 1614});
    CHECK(image.date() == find_date("2019-05-11"));
    CHECK(image.whole().width == 120);
    CHECK(worded(image.warnings()).empty());
    const Matrix values = image.read({5, 53, 1, 2}, image.spectral_bands());
    for (std::size_t band = 0; band < lake.size(); ++band) {
      CHECK_THAT((values[0, band]), near(lake.at(band)));
      CHECK(std::isnan(values[1, band]));
    }
  }
  CHECK(Image(zip, {}).files() == std::vector{std::filesystem::canonical(zip)});
  CHECK(std::ranges::contains(Image(safe, {}).files(), safe / "MTD_MSIL2A.xml"));
  CHECK_THAT(std::get<ImageInspection>(inspect(zip, {})).format, ContainsSubstring("masked by SCL"));
  CHECK_THAT(worded(Image(safe, {.offset = -0.05}).warnings()), ContainsSubstring("its metadata gives"));
}

TEST_CASE("a Sentinel-2 product whose reflectance is not known is refused", "[raster]") {
  Folder level_1;
  CHECK_THROWS_WITH(Image(write_safe(level_1, "05.00", -1000, "1C"), {}), ContainsSubstring("Level 1C"));
  Folder folder;
  const Path safe = write_safe(folder, "05.00", 0);
  CHECK_THROWS_WITH(Image(safe, {}), ContainsSubstring("does not give the scale and offset"));
  const Path zip = write_zip(folder / "a.zip", folder / "product");
  std::filesystem::resize_file(zip, std::filesystem::file_size(zip) / 2);
  CHECK_THROWS_WITH(Image(zip, {}), ContainsSubstring("downloaded whole"));
  std::filesystem::remove(safe / "MTD_MSIL2A.xml");
  CHECK_THROWS_WITH(Image(safe, {}).spectral_bands(), ContainsSubstring("`scale`"));
}

TEST_CASE("SCL hides cloud, shadow and ice, and never a bloom or turbid water", "[raster]") {
  Folder folder;
  const Path safe = write_safe(folder, "05.00", -1000);
  const Path outline = folder.write("lake.geojson", rectangle_outline(30, 30, 1170, 510));
  const Seen seen(safe, outline);
  const std::array<Flags, 9> expected{flag::cloud, flag::cloud, flag::cloud_shadow, flag::rejected, 0, 0,
                                      flag::scum,  0,           flag::scum};
  for (int patch = 0; const Flags flags : expected) {
    INFO(patch);
    CHECK(seen.flags(12 * patch++ + 6, 30) == flags);
  }
  CHECK_THAT(seen.green(54, 30), near(muddy[1]));
  CHECK(seen.flags(1, 30) == flag::outside_outline);
  CHECK((seen.flags(18, 23) == 0 && seen.flags(18, 24) == flag::cloud));
  CHECK(worded(seen.scene.warnings()).empty());
  CHECK(Seen(safe, outline, {.shadow = Masking::keep}).flags(30, 30) == 0);
  // Rows 21 to 27 are one pixel, of which the cloud covers less than all.
  CHECK(Seen(safe, outline, {.resolution_m = 70}).flags(2, 3) == flag::cloud);

  const Seen unbounded(safe, {});
  CHECK(unbounded.flags(6, 30) == flag::cloud);
  CHECK_THAT(worded(unbounded.scene.warnings()), ContainsSubstring("`water`"));
}

TEST_CASE("water under a product's cloud is counted as withheld, and gives no sample", "[raster]") {
  const auto image_with = [](int cloud_width) {
    return TestImage{
        .wavelengths = {450, 560, 650, 730, 840, 0},
        .value = [=](int x, int, int band) { return band < 5 ? water(0.5, band) : 6.0F + 4.0F * (x < cloud_width); },
        .names = {"", "", "", "", "", "SCL"}};
  };
  Mapping mapping;
  const MapResult result = mapping.map(image_with(10));
  CHECK((result.mapped == 900 && result.withheld == 300));
  CHECK(mapping.flags_at(9, 5) == flag::cloud);
  const std::string digest = pixel_digest(Image(mapping.options.image, {}));
  CHECK(pixel_digest(Image(write_image(mapping.folder / "b.tif", image_with(11)), {})) != digest);

  Survey survey;
  const MatchResult matched = survey.fly(image_with(10)).match("id,x,y\n" + at("A", 2, 15) + at("B", 30, 15));
  CHECK_THAT(matched.left_out.at(0).reason.worded(), ContainsSubstring("cloud or cirrus"));
}

TEST_CASE("Landsat's QA_PIXEL hides cloud, shadow and ice, in a folder or a tar file", "[raster]") {
  // Clear water, clear land, cloud, dilated cloud, cirrus, shadow and snow.
  constexpr auto columns = std::to_array<std::pair<int, Flags>>({{21'952, 0},
                                                                 {21'824, 0},
                                                                 {22'280, flag::cloud},
                                                                 {21'762, flag::cloud},
                                                                 {54'596, flag::cloud},
                                                                 {23'888, flag::cloud_shadow},
                                                                 {30'048, flag::rejected}});
  const Folder folder;
  const auto path_of = [&](const std::string& layer) {
    return folder / fmt::format("scene/LC09_L2SP_131047_20230511_20230513_02_T1_{}.TIF", layer);
  };
  for (std::size_t band = 0; band < lake.size(); ++band)
    write_image(path_of(fmt::format("SR_B{}", band + 2)),
                counts(30, [&](int, int) { return (lake.at(band) + 0.2) / 2.75e-5; }));
  for (const char* layer : {"ST_B10", "ST_QA", "QA_RADSAT", "SR_QA_AEROSOL"})
    write_image(path_of(layer), counts(30, everywhere(8)));
  CHECK_THAT(worded(Image(folder / "scene", {}).warnings()), ContainsSubstring("QA_PIXEL file is missing"));
  write_image(path_of("QA_PIXEL"), counts(30, [&](int east, int) {
                return columns.at(static_cast<std::size_t>(east / 30) % columns.size()).first;
              }));
  for (const Path& path : {folder / "scene", write_tar(folder / "scene.tar", folder / "scene")}) {
    const Seen seen(path, {});
    for (int x = 0; const auto& column : columns) CHECK(seen.flags(x++, 5) == column.second);
    CHECK_THAT(seen.green(0, 5), near(lake[1], 1e-3));
    CHECK(worded(seen.scene.image().warnings()).empty());
  }
}

TEST_CASE("NetCDF gives its best quantity, as reflectance above the surface", "[raster]") {
  const std::map<std::string, std::function<double(double)>> stored{
      {"rhot", [](double rho) { return rho + 0.08; }},
      {"rhos", [](double rho) { return rho; }},
      {"rhow", [](double rho) { return rho; }},
      {"Rrs", [](double rho) { return rho / std::numbers::pi; }},
      {"rrs", [](double rho) { return rho / (0.52 * std::numbers::pi + 1.7 * rho); }}};
  const std::string families = GENERATE("rhot rhos rrs Rrs rhow", "rhot rhos", "rrs Rrs", "rhot rrs", "rhot");
  INFO(families);
  const Folder folder;
  {
    NetcdfFile file(folder / "scene.nc", "y", "x");
    file.describe("generated_by", "ACOLITE");
    file.describe("isodate", "2023-05-11T04:05:12.5+00:00");
    file.add_projection();
    file.add_coordinates("lat", "lon");
    for (const std::string& family : split(families, ' ')) {
      for (std::size_t band = 0; band < netcdf_nm.size(); ++band)
        file.add(fmt::format("{}_{}", family, netcdf_nm.at(band)),
                 [&](int x, int y) { return stored.at(family)(sloping(band, x, y)); });
    }
  }
  const Image image(folder / "scene.nc", {});
  if (families == "rhot") {
    CHECK_THROWS_WITH(image.spectral_bands(), ContainsSubstring("not corrected for the air"));
    return;
  }
  CHECK(wavelengths_of(image.spectral_bands()) == std::vector<double>{492, 560, 665, 833});
  CHECK(image.bands().front().description == split(families, ' ').back() + "_492");
  CHECK(image.grid().placement.transform == std::array<double, 6>{380'000, 10, 0, 2'132'000, 0, -10});
  CHECK_THAT(green_at(image, {380'075, 2'131'965}), near(sloping(1, 7, 3)));
  CHECK(image.date() == find_date("2023-05-11"));
  CHECK(image.files() == std::vector{folder / "scene.nc"});
}

TEST_CASE("NetCDF is placed by its axes in degrees, or by its pixels' coordinates", "[raster]") {
  const Folder folder;
  const auto add_water = [](NetcdfFile& file, const std::string& prefix) {
    for (std::size_t band = 0; band < netcdf_nm.size(); ++band)
      file.add(fmt::format("{}{}", prefix, netcdf_nm.at(band)), [=](int x, int y) { return sloping(band, x, y); });
  };
  {
    NetcdfFile axes(folder / "axes.nc", "lat", "lon");
    axes.add_axis(0, 23.2, 1e-4, "degrees_north", "latitude");
    axes.add_axis(1, 113.3, 1e-4, "degrees_east", "longitude");
    add_water(axes, "rhow_");
    NetcdfFile polymer(folder / "polymer.nc", "height", "width");
    polymer.add_coordinates("latitude", "longitude");
    add_water(polymer, "Rw");
    add_water(polymer, "Rwmod");
    NetcdfFile swath(folder / "swath.nc", "y", "x");
    swath.add_coordinates("lat", "lon", 25);
    add_water(swath, "rhow_");
    NetcdfFile other(folder / "other.nc", "y", "x");
    other.add("chl_oc3", everywhere(3));
    other.add("SPM_Nechad2010_665", everywhere(3));
  }
  CHECK_THAT(green_at(Image(folder / "axes.nc", {}), {113.3007, 23.2003}), near(sloping(1, 7, 3)));
  const Image polymer(folder / "polymer.nc", {});
  CHECK(polymer.bands().size() == 4);
  REQUIRE(polymer.grid().placement.crs.is_same(Crs::named("EPSG:32647")));
  CHECK_THAT(green_at(polymer, {380'071, 2'131'969}), near(sloping(1, 7, 3)));
  CHECK_THAT(green_at(polymer, {380'399, 2'131'701}), near(sloping(1, 39, 29)));
  CHECK_THROWS_WITH(Image(folder / "swath.nc", {}), ContainsSubstring("no regular grid"));
  CHECK_THROWS_WITH(Image(folder / "other.nc", {}), ContainsSubstring("chl_oc3"));
}

TEST_CASE("a classic NetCDF file that is cut short is refused, and not read as zeros", "[raster]") {
  const Folder folder;
  {
    NetcdfFile file(folder / "a.nc", "y", "x", "NC");
    file.add_projection();
    for (const int nm : netcdf_nm) file.add(fmt::format("rhow_{}", nm), everywhere(0.03));
  }
  CHECK_THAT(green_at(Image(folder / "a.nc", {}), {380'075, 2'131'965}), near(0.03));
  std::filesystem::resize_file(folder / "a.nc", 17'000);
  CHECK_THROWS_WITH(Image(folder / "a.nc", {}), ContainsSubstring("cut short"));
}

TEST_CASE("what ACOLITE or Polymer withholds within an outline is water that was not seen", "[raster]") {
  Folder folder;
  {
    NetcdfFile acolite(folder / "acolite.nc", "y", "x");
    acolite.add_projection();
    add_flagged_water(acolite, "rhow_", "l2_flags",
                      {{1, false}, {1, true}, {2, true}, {5, false}, {8, false}, {8, true}, {17, false}});
    NetcdfFile polymer(folder / "polymer.nc", "height", "width");
    polymer.add_coordinates("latitude", "longitude");
    add_flagged_water(polymer, "Rw", "bitmask", {{1, false}, {2, false}, {4, false}, {16, true}, {1024, true}});
  }
  const Path outline = folder.write("lake.geojson", rectangle_outline(-50, -50, 450, 350));
  const auto flags_of = [&](const std::string& name, const Path& water, int count) {
    const Seen seen(folder / name, water);
    std::vector<std::string> names;
    for (int x = 0; x < count; ++x) names.push_back(flag_names(seen.flags(x, 15)));
    return join(names, ",");
  };
  CHECK(flags_of("acolite.nc", outline, 7) == "rejected,,cloud,rejected,rejected,,no_data");
  CHECK(flags_of("acolite.nc", {}, 7) == "not_water,,cloud,not_water,rejected,,no_data");
  CHECK(flags_of("polymer.nc", outline, 5) == "rejected,rejected,no_data,rejected,");
  CHECK_THAT(worded(Scene(folder / "acolite.nc", {}, {}, {}).warnings()), ContainsSubstring("took for land"));
}

}  // namespace limno
