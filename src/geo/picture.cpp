#include "geo/picture.hpp"

#include <cpl_string.h>
#include <gdal_priv.h>

#include "geo/gdal.hpp"

namespace limno {

std::string png_bytes(const Picture& picture) {
  start_gdal();
  GDALDriverManager& drivers = *GetGDALDriverManager();
  const std::string name = VSIMemGenerateHiddenFilename("picture.png");
  const Dataset source(drivers.GetDriverByName("MEM")->Create("", picture.width, picture.height, 4, GDT_Byte, nullptr));
  require_written(source->RasterIO(GF_Write, 0, 0, picture.width, picture.height,
                                   const_cast<Rgba*>(picture.pixels.data()), picture.width, picture.height, GDT_Byte, 4,
                                   nullptr, 4, GSpacing{4} * picture.width, 1, nullptr) == CE_None,
                  "a picture");
  Dataset png(drivers.GetDriverByName("PNG")->CreateCopy(name.c_str(), source.get(), FALSE, nullptr, nullptr, nullptr));
  require_written(png != nullptr, "a picture");
  png.reset();

  vsi_l_offset size = 0;
  const std::unique_ptr<GByte, VSIFreeReleaser> bytes(VSIGetMemFileBuffer(name.c_str(), &size, TRUE));
  return {reinterpret_cast<const char*>(bytes.get()), static_cast<std::size_t>(size)};
}

std::string png_data_url(const Picture& picture) {
  const std::string bytes = png_bytes(picture);
  const std::unique_ptr<char, VSIFreeReleaser> encoded(
      CPLBase64Encode(static_cast<int>(bytes.size()), reinterpret_cast<const GByte*>(bytes.data())));
  return std::string("data:image/png;base64,") + encoded.get();
}

}  // namespace limno
