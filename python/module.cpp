// limno._core: the commands' descriptions, and the library's steps on tables, models and arrays in memory.

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "call.hpp"
#include "core/error.hpp"
#include "core/version.hpp"
#include "rasters.hpp"
#include "samples/table_inputs.hpp"
#include "tables.hpp"

namespace nb = nanobind;

namespace limno {
namespace {

/// So few are predicted in about the time that a thread takes to start.
constexpr std::size_t brief_rows = 1000;

void bind_descriptions(nb::module_& module) {
  using enum Option::Type;
  nb::enum_<Option::Type>(module, "OptionType")
      .value("flag", flag)
      .value("number", number)
      .value("whole", whole)
      .value("text", text)
      .value("path", path)
      .value("date", date)
      .value("choice", choice)
      .value("names", names)
      .value("pairs", pairs);
  nb::class_<Option>(module, "Option")
      .def_prop_ro("keyword", [](const Option& option) { return keyword_of(option.name); })
      .def_ro("type", &Option::type)
      .def_prop_ro("help", full_help)
      .def_prop_ro("choices",
                   [](const Option& option) { return std::vector(option.choices.begin(), option.choices.end()); })
      .def_ro("when_bare", &Option::when_bare)
      .def_prop_ro("takes_list", [](const Option& option) { return option.takes_several() || !option.joiner.empty(); });
  nb::class_<Command>(module, "Command").def_ro("inputs", &Command::inputs).def_ro("options", &Command::options);
  module.def("find_command", find_command, nb::rv_policy::copy);
}

nb::object predict(const Call& call, const LoadedModel& model, nb::handle table) {
  const TableSource source = source_of(table);
  TableResult result;
  call.perform([&](const Job& job) { result = predict_step(model, source, call.arguments(), job); });
  return to_python(result, model.classifier() != nullptr);
}

nb::object predict_numbers(const Call& call, const LoadedModel& model, nb::handle table) {
  const Frame frame = frame_of(table);
  std::optional<NumericPredictions> result;
  call.perform([&](const Job& job) { result = predict_step(model, frame, call.arguments(), job); },
               frame.rows <= brief_rows);
  if (!result) return nb::none();
  return to_python(std::move(*result));
}

template <TableResult (*Step)(const TableSource&, const Arguments&, const Job&)>
nb::tuple table_step(const Call& call, nb::handle table) {
  const TableSource source = source_of(table);
  TableResult result;
  call.perform([&](const Job& job) { result = Step(source, call.arguments(), job); });
  return to_python(result, false);
}

nb::tuple fit(const Call& call, nb::handle table) {
  const TableSource source = source_of(table);
  ModelResult result;
  call.perform([&](const Job& job) { result = fit_step(source, call.arguments(), job); });
  return nb::make_tuple(result.summary.json, result.file_text);
}

std::string map(const Call& call, const LoadedModel& model) {
  Summary summary;
  call.perform([&](const Job& job) { summary = map_step(model, call.arguments(), job); });
  return summary.json;
}

std::string run(const Call& call) {
  Summary summary;
  call.perform([&](const Job& job) { summary = run_command(call.command(), call.arguments(), job); });
  return summary.json;
}

void bind_steps(nb::module_& module) {
  nb::class_<LoadedModel>(module, "LoadedModel")
      .def(nb::init<std::string>(), nb::arg("file_text"), nb::call_guard<nb::gil_scoped_release>())
      .def(nb::init<const Path&>(), nb::arg("path"), nb::call_guard<nb::gil_scoped_release>());
  nb::class_<Call>(module, "Call")
      .def(nb::init<const std::string&, const std::map<std::string, std::vector<std::string>>&, nb::object, nb::object,
                    nb::object>(),
           nb::arg("command"), nb::arg("values"), nb::arg("on_warning"), nb::arg("on_progress").none(),
           nb::arg("should_stop").none())
      .def("run", run)
      .def("match", table_step<match_step>)
      .def("fit", fit)
      .def("predict", predict)
      .def("predict_numbers", predict_numbers)
      .def("map", map)
      .def("grade", table_step<grade_step>);
  module.def("flag_names", flag_names);
  module.def("header_with", [](const std::vector<std::string>& header, const std::vector<std::string>& added) {
    return header_with(header, std::vector<std::string_view>(added.begin(), added.end()));
  });
}

void translate_error(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const nb::object raised =
        nb::module_::import_("limno._messages").attr("error_from")(*message_fields(error.message()));
    PyErr_SetObject(raised.type().ptr(), raised.ptr());
  }
}

}  // namespace
}  // namespace limno

// NOLINTNEXTLINE(performance-unnecessary-value-param): the macro's own.
NB_MODULE(_core, module) {
  using namespace limno;
  nb::register_exception_translator(translate_error);
  module.attr("version") = std::string(version());
  bind_descriptions(module);
  bind_steps(module);
  module.def("write_raster", write_raster, nb::call_guard<nb::gil_scoped_release>());
  module.def("read_raster", read_raster);
  module.def("read_transform", read_transform);
}
