#include "functions/string/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/normalizer2.h>

#include "base/ascii.h"
#include "base/error.h"
#include "functions/string/units.h"

namespace dremlin::functions {
namespace {

// Runs an ICU transformation, which takes a sink and a status.
template <typename Transform>
void AppendTransformed(std::string& out, Transform transform) {
  icu::StringByteSink<std::string> sink(&out);
  UErrorCode status = U_ZERO_ERROR;
  transform(sink, status);
  if (U_FAILURE(status)) throw error::Internal(u_errorName(status));
}

const icu::Normalizer2* NormalizerOf(NormalForm form, UErrorCode& status) {
  switch (form) {
    case NormalForm::kNfc:
      return icu::Normalizer2::getNFCInstance(status);
    case NormalForm::kNfkc:
      return icu::Normalizer2::getNFKCInstance(status);
    case NormalForm::kNfd:
      return icu::Normalizer2::getNFDInstance(status);
    case NormalForm::kNfkd:
      return icu::Normalizer2::getNFKDInstance(status);
  }
  return nullptr;
}

template <char (*kMap)(char)>
void AppendMapped(std::string& out, std::string_view text) {
  out.resize(out.size() + text.size());
  std::ranges::transform(text, out.data() + out.size() - text.size(), kMap);
}

}  // namespace

NormalForm NormalFormNamed(std::string_view name) {
  if (EqualsIgnoreCase(name, "NFC")) return NormalForm::kNfc;
  if (EqualsIgnoreCase(name, "NFKC")) return NormalForm::kNfkc;
  if (EqualsIgnoreCase(name, "NFD")) return NormalForm::kNfd;
  if (EqualsIgnoreCase(name, "NFKD")) return NormalForm::kNfkd;
  throw error::InvalidQuery("Invalid normalize mode: {}", name);
}

void AppendAsciiUpper(std::string& out, std::string_view text) { AppendMapped<ToUpper>(out, text); }

void AppendAsciiLower(std::string& out, std::string_view text) { AppendMapped<ToLower>(out, text); }

void AppendUpper(std::string& out, std::string_view text) {
  if (IsAscii(text)) return AppendAsciiUpper(out, text);
  AppendTransformed(out, [&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper("", 0, text, sink, nullptr, status);
  });
}

void AppendLower(std::string& out, std::string_view text) {
  if (IsAscii(text)) return AppendAsciiLower(out, text);
  AppendTransformed(out, [&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower("", 0, text, sink, nullptr, status);
  });
}

void AppendNormalized(std::string& out, std::string_view text, NormalForm form) {
  if (IsAscii(text)) {
    out += text;
    return;
  }
  AppendTransformed(out, [&](icu::ByteSink& sink, UErrorCode& status) {
    const icu::Normalizer2* normalizer = NormalizerOf(form, status);
    if (normalizer != nullptr) normalizer->normalizeUTF8(0, text, sink, nullptr, status);
  });
}

void AppendNormalizedAndFolded(std::string& out, std::string_view text, NormalForm form) {
  if (IsAscii(text)) return AppendAsciiLower(out, text);
  std::string normalized;
  AppendNormalized(normalized, text, form);
  AppendTransformed(out, [&](icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8Fold(0, normalized, sink, nullptr, status);
  });
}

}  // namespace dremlin::functions
