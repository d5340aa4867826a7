// The parts of the geography family, and what they share.
#pragma once

#include "functions/geography/sphere.h"
#include "functions/library.h"

namespace dremlin::functions::spatial {

using geography::Decode;
using geography::Encode;
using geography::Geography;
using geography::LoadSphere;
using geography::Operand;
using geography::Vertex;

void DeclareNotations(Library& library);
void DeclareAccessors(Library& library);
void DeclarePredicates(Library& library);
void DeclareMeasures(Library& library);
void DeclareTransformations(Library& library);
void DeclareSummaries(Library& library);

// These throw an error that names the function, unless the value is one such shape.
Vertex OnlyPoint(std::string_view encoded, std::string_view function);
Geography::Line OnlyLine(std::string_view encoded, std::string_view function);

// Undoes the rounding that a coordinate of up to twelve decimal places suffers as a vertex.
double AsWritten(double degrees);

// An optional argument that may also be given by name.
Parameter Option(std::string name, Value default_value);
Parameter UseSpheroid();
// Only ST_DISTANCE measures on the spheroid.
void RequireSphere(bool use_spheroid);

}  // namespace dremlin::functions::spatial
