#include "functions/geography/declare.h"

#include <cmath>

#include "functions/families.h"

namespace dremlin::functions {
namespace spatial {

Vertex OnlyPoint(std::string_view encoded, std::string_view function) {
  if (const std::optional<Vertex> point = geography::DecodePoint(encoded)) return *point;
  throw error::InvalidQuery("Argument to {} must be single point geography", function);
}

Geography::Line OnlyLine(std::string_view encoded, std::string_view function) {
  Geography shapes = Decode(encoded);
  if (KindOf(shapes) == geography::Kind::kLineString) return std::move(shapes.lines[0]);
  throw error::InvalidQuery("Argument to {} must be single linestring geography", function);
}

double AsWritten(double degrees) {
  const double rounded = std::round(degrees * 1e12) / 1e12;
  return std::abs(rounded - degrees) <= std::abs(degrees) * 1e-15 ? rounded : degrees;
}

Parameter Option(std::string name, Value default_value) {
  const Type type = default_value.type();
  return Arg(type).Named(std::move(name)).Default(std::move(default_value));
}

Parameter UseSpheroid() { return Option("use_spheroid", Value::Bool(false)); }

void RequireSphere(bool use_spheroid) {
  if (use_spheroid) throw error::InvalidQuery("use_spheroid only supports the value FALSE");
}

}  // namespace spatial

void DeclareGeographyFunctions(Library& library) {
  library.BeginFamily("Geography");
  spatial::DeclareNotations(library);
  spatial::DeclareAccessors(library);
  spatial::DeclarePredicates(library);
  spatial::DeclareMeasures(library);
  spatial::DeclareTransformations(library);
  spatial::DeclareSummaries(library);
}

}  // namespace dremlin::functions
