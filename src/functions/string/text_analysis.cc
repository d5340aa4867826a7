#include "functions/string/declare.h"
#include "functions/string/text_analyzer.h"

namespace dremlin::functions {
namespace {

using std::string_view;

void TextAnalyze(Output out, string_view text, string_view analyzer, string_view options) {
  thread_local std::vector<std::string> tokens;
  PreparedFrom<TextAnalyzer>(analyzer, options).Tokenize(text, tokens);
  out.Set(tokens);
}

void BagOfWords(Output out, Cell tokens) {
  thread_local std::vector<std::optional<string_view>> terms;
  terms.assign(tokens.size(), std::nullopt);
  for (size_t i = 0; i < terms.size(); ++i) {
    if (!tokens[i].is_null()) terms[i] = tokens[i].As<string_view>();
  }
  std::ranges::sort(terms);
  out.BeginArray();
  for (auto first = terms.begin(); first != terms.end();) {
    const auto end = std::upper_bound(first, terms.end(), *first);
    const Output entry = out.AppendElement();
    entry.field(0).Set(*first);
    entry.field(1).Set(int64_t{end - first});
    first = end;
  }
}

}  // namespace

void DeclareTextAnalysis(Library& library) {
  const Type tokens = Type::ArrayOf(kString);
  library.Scalar("TEXT_ANALYZE", "The tokens of a text.")
      .Signature(tokens, {kString, TextAnalyzer::NameParameter(), TextAnalyzer::OptionsParameter()})
      .Kernel<TextAnalyze>();
  library.Scalar("BAG_OF_WORDS", "Each distinct token with the number of times that it occurs.")
      .Signature(Type::ArrayOf(Type::StructOf({{"term", kString}, {"count", kInt64}})), {tokens})
      .Kernel<BagOfWords>();
}

}  // namespace dremlin::functions
