// Unicode's case mappings and normal forms, with no regard to language.
#pragma once

#include <string>
#include <string_view>

namespace dremlin::functions {

enum class NormalForm { kNfc, kNfkc, kNfd, kNfkd };

// Takes NFC, NFKC, NFD or NFKD in any letter case, and throws for any other name.
NormalForm NormalFormNamed(std::string_view name);

// These two leave all but ASCII letters as they are.
void AppendAsciiUpper(std::string& out, std::string_view text);
void AppendAsciiLower(std::string& out, std::string_view text);

void AppendUpper(std::string& out, std::string_view text);
void AppendLower(std::string& out, std::string_view text);
void AppendNormalized(std::string& out, std::string_view text, NormalForm form);
void AppendNormalizedAndFolded(std::string& out, std::string_view text, NormalForm form);

}  // namespace dremlin::functions
