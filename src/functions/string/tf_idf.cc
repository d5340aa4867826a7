#include "base/protobuf_wire.h"
#include "functions/string/declare.h"

// TF_IDF runs in two steps: the window builds a dictionary, and $TF_IDF scores each row by it.
namespace dremlin::functions {
namespace {

using std::string_view;

constexpr int64_t kMaxDistinctTokens = int64_t{1} << 20;

enum DictionaryField { kDocumentCount = 1, kEntry };
enum EntryField { kTerm = 1, kDocumentsWithTerm };

class DictionaryBuilder {
 public:
  void Add(Cell tokens, int64_t max_distinct_tokens, int64_t frequency_threshold) {
    if (max_distinct_tokens < 0 || max_distinct_tokens > kMaxDistinctTokens) {
      throw error::InvalidQuery("max_distinct_tokens of TF_IDF must be from 0 to {}",
                                kMaxDistinctTokens);
    }
    if (frequency_threshold < 0) {
      throw error::InvalidQuery("frequency_threshold of TF_IDF cannot be negative");
    }
    max_terms_ = max_distinct_tokens;
    threshold_ = frequency_threshold;
    ++documents_;
    std::set<string_view> terms;
    for (size_t i = 0; i < tokens.size(); ++i) {
      if (!tokens[i].is_null()) terms.insert(tokens[i].As<string_view>());
    }
    for (const string_view term : terms) ++documents_with_[std::string(term)];
  }

  void Merge(const DictionaryBuilder& later) {
    if (later.documents_ == 0) return;
    max_terms_ = later.max_terms_;
    threshold_ = later.threshold_;
    documents_ += later.documents_;
    for (const auto& [term, count] : later.documents_with_) documents_with_[term] += count;
  }

  // The terms that are in most documents win, and then the first in order.
  std::string Finish() const {
    std::vector<std::pair<int64_t, string_view>> ranked;
    for (const auto& [term, count] : documents_with_) {
      if (count >= threshold_) ranked.emplace_back(-count, term);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), max_terms_));

    std::string dictionary;
    protobuf::AppendField(dictionary, kDocumentCount, documents_);
    for (const auto& [negated_count, term] : ranked) {
      std::string entry;
      protobuf::AppendField(entry, kTerm, term);
      protobuf::AppendField(entry, kDocumentsWithTerm, -negated_count);
      protobuf::AppendField(dictionary, kEntry, entry);
    }
    return dictionary;
  }

 private:
  size_t max_terms_ = 0;
  int64_t threshold_ = 0;
  uint64_t documents_ = 0;
  std::unordered_map<std::string, int64_t> documents_with_;
};

// Inverse document frequencies. That of an unknown term is the mean of the others.
struct Dictionary {
  static Dictionary Prepare(string_view bytes) {
    const protobuf::Message message = *protobuf::Message::Parse(bytes);
    const auto documents = static_cast<double>(message.Number(kDocumentCount));
    const std::vector<string_view> entries = message.RepeatedBytes(kEntry);
    Dictionary dictionary;
    for (const string_view entry_bytes : entries) {
      const protobuf::Message entry = *protobuf::Message::Parse(entry_bytes);
      const double weight = std::log(1 + documents / (1 + entry.Number(kDocumentsWithTerm)));
      dictionary.weights.emplace(entry.Bytes(kTerm), weight);
      dictionary.unknown_weight += weight / entries.size();
    }
    return dictionary;
  }

  std::map<std::string, double, std::less<>> weights;
  double unknown_weight = 0;
};

void Score(Output out, Cell tokens, const Dictionary& dictionary) {
  std::map<std::optional<string_view>, double> scores;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const auto known = tokens[i].is_null() ? dictionary.weights.end()
                                           : dictionary.weights.find(tokens[i].As<string_view>());
    if (known == dictionary.weights.end()) {
      scores[std::nullopt] += dictionary.unknown_weight;
    } else {
      scores[known->first] += known->second;
    }
  }
  out.BeginArray();
  for (const auto& [term, score] : scores) {
    const Output entry = out.AppendElement();
    entry.field(0).Set(term);
    entry.field(1).Set(score / tokens.size());
  }
}

}  // namespace

void DeclareTfIdf(Library& library) {
  const Type tokens = Type::ArrayOf(kString);
  const Type scores = Type::ArrayOf(Type::StructOf({{"term", kString}, {"tf_idf", kFloat64}}));
  library.Window("TF_IDF", "How much each token sets its document apart from the others.")
      .Traits(kNoWindowOrder | kNoWindowFrame)
      .Signature(scores, {tokens, Arg(kInt64).Constant().Default(Value::Int64(32'000)),
                          Arg(kInt64).Constant().Default(Value::Int64(5))})
      .Accumulator<DictionaryBuilder>();
  library.Operator("$TF_IDF").Signature(scores, {tokens, kBytes}).Kernel<Score>();
}

}  // namespace dremlin::functions
