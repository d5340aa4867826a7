// Legacy SQL's functions on text, URLs, IP addresses and JSON, and its hashes.
#include <re2/re2.h>

#include "sql/legacy/functions.h"

namespace dremlin::sql::legacy {
namespace {

ExprPtr Find(const Form& form) { return form.Strict("STRPOS", {form.Folded(0), form.Folded(1)}); }

ExprPtr Contains(const Form& form) {
  return plan::Compare(plan::Operator::kLess, plan::Int64(0), Find(form));
}

ExprPtr RegexpExtract(const Form& form) {
  if (const Value* pattern = form[1]->As<Value>(); pattern != nullptr && !pattern->is_null()) {
    const RE2 regexp(pattern->As<std::string_view>(), RE2::Quiet);
    if (regexp.ok() && regexp.NumberOfCapturingGroups() != 1) {
      throw error::At(form.position, "Exactly one capturing group must be specified");
    }
  }
  return form.Strict("REGEXP_EXTRACT", form.operands);
}

// Empty parts are left out.
ExprPtr Split(const Form& form) {
  const ExprPtr parts = form.Strict("SPLIT", form.operands);
  const plan::Column part = form.place.scope().columns().New(kString);
  return plan::Make(
      parts->type, plan::ForEach{plan::ForEach::kFilter, part},
      {parts, plan::Not(plan::Compare(plan::Operator::kEqual, plan::Ref(part), Text("")))});
}

// A URL without a scheme has no parts.
Builder UrlPart(std::string_view function, std::string_view prefix = "") {
  return [=](const Form& form) {
    return plan::Bind(form.place.scope().columns(), form[0], [&](const ExprPtr& url) {
      ExprPtr part = form.Strict(function, {url});
      if (!prefix.empty()) part = form.Strict("CONCAT", {Text(prefix), part});
      return plan::If(form.Strict("REGEXP_CONTAINS", {url, Text("^[A-Za-z][A-Za-z0-9+.-]*://")}),
                      part, plan::Null(kString));
    });
  };
}

Builder Composed(std::string_view outer, std::string_view inner) {
  return [=](const Form& form) { return form.Safe(outer, {form.Safe(inner, form.operands)}); };
}

ExprPtr Hash(const Form& form) {
  if (form[0]->type.is(kFloat64)) {
    throw error::At(form.position, "HASH takes a STRING or an INTEGER, not a FLOAT");
  }
  const bool is_text = form[0]->type.is(kString) || form[0]->type.is(kBytes);
  return form.Strict("$LEGACY_HASH", {is_text ? form.Folded(0) : form.As(kInt64, form[0])});
}

}  // namespace

ScalarFunctions StringFunctions() {
  const Parameters one{{kString}};
  const Parameters two{{kString, kString}};
  const Parameters three{{kString, kString, kString}};
  const Parameters one_or_two{{kString, kString}, 1};
  const Parameters bytes{{kBytes}};
  return {
      {"CONCAT", {{.list = {kString}, .repeated = 1}, Strict("CONCAT")}},
      {"CONTAINS", {two, Contains}},
      {"INSTR", {two, Find}},
      {"LEFT", {{{kString, kInt64}}, Safe("LEFT")}},
      {"LENGTH", {one, Strict("LENGTH")}},
      {"LOWER", {one, Strict("LOWER")}},
      {"LPAD", {{{kString, kInt64, kString}}, Safe("LPAD")}},
      {"LTRIM", {one_or_two, Strict("LTRIM")}},
      {"REGEXP_EXTRACT", {two, RegexpExtract}},
      {"REGEXP_MATCH", {two, Strict("REGEXP_CONTAINS")}},
      {"REGEXP_REPLACE", {three, Strict("REGEXP_REPLACE")}},
      {"REPLACE", {three, Strict("REPLACE")}},
      {"RIGHT", {{{kString, kInt64}}, Safe("RIGHT")}},
      {"RPAD", {{{kString, kInt64, kString}}, Safe("RPAD")}},
      {"RTRIM", {one_or_two, Strict("RTRIM")}},
      {"SPLIT", {one_or_two, Split}},
      {"SUBSTR", {{{kString, kInt64, kInt64}, 1}, Safe("SUBSTR")}},
      {"UPPER", {one, Strict("UPPER")}},
      {"HEX_STRING", {{{kInt64}}, Strict("$LEGACY_HEX")}},
      {"HOST", {one, UrlPart("NET.HOST")}},
      {"DOMAIN", {one, UrlPart("NET.REG_DOMAIN")}},
      {"TLD", {one, UrlPart("NET.PUBLIC_SUFFIX", ".")}},
      {"FORMAT_IP", {{{kInt64}}, Composed("NET.IP_TO_STRING", "NET.IPV4_FROM_INT64")}},
      {"PARSE_IP", {one, Composed("NET.IPV4_TO_INT64", "NET.SAFE_IP_FROM_STRING")}},
      {"FORMAT_PACKED_IP", {bytes, Safe("NET.IP_TO_STRING")}},
      {"PARSE_PACKED_IP", {one, Strict("NET.SAFE_IP_FROM_STRING")}},
      {"JSON_EXTRACT", {two, Strict("JSON_EXTRACT")}},
      {"JSON_EXTRACT_SCALAR", {two, Strict("JSON_EXTRACT_SCALAR")}},
      {"FROM_BASE64", {one, Safe("FROM_BASE64")}},
      {"TO_BASE64", {bytes, Strict("TO_BASE64")}},
      {"FARM_FINGERPRINT", {bytes, Strict("FARM_FINGERPRINT")}},
      {"HASH", {{{kNative}}, Hash}},
      {"SHA1", {bytes, Strict("SHA1")}},
  };
}

}  // namespace dremlin::sql::legacy
