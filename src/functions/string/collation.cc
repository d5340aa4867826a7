#include "functions/string/collation.h"

#include <unicode/coleitr.h>
#include <unicode/tblcoll.h>
#include <unicode/uchar.h>

#include <array>
#include <memory>

#include "base/error.h"

namespace dremlin::functions {
namespace {

constexpr size_t kNotFound = std::u32string_view::npos;

const icu::RuleBasedCollator& Collator() {
  static const std::unique_ptr<icu::Collator> kCollator = [] {
    UErrorCode status = U_ZERO_ERROR;
    std::unique_ptr<icu::Collator> collator(
        icu::Collator::createInstance(icu::Locale::getRoot(), status));
    if (U_FAILURE(status)) throw error::Internal(u_errorName(status));
    collator->setStrength(icu::Collator::SECONDARY);
    return collator;
  }();
  return static_cast<const icu::RuleBasedCollator&>(*kCollator);
}

void AppendWeights(std::u32string& weights, std::string_view cluster) {
  constexpr uint32_t kPrimaryAndSecondary = 0xFFFFFF00;
  thread_local const std::unique_ptr<icu::CollationElementIterator> kElements(
      Collator().createCollationElementIterator(icu::UnicodeString()));
  UErrorCode status = U_ZERO_ERROR;
  kElements->setText(icu::UnicodeString::fromUTF8(cluster), status);
  for (int32_t element = kElements->next(status);
       element != icu::CollationElementIterator::NULLORDER; element = kElements->next(status)) {
    if (const char32_t weight = element & kPrimaryAndSecondary; weight != 0) weights += weight;
  }
}

const std::array<std::u32string, 128>& AsciiWeights() {
  static const auto kWeights = [] {
    std::array<std::u32string, 128> weights;
    for (size_t code = 0; code < weights.size(); ++code) {
      AppendWeights(weights[code], std::string(1, static_cast<char>(code)));
    }
    return weights;
  }();
  return kWeights;
}

bool ExtendsCluster(char32_t code) {
  if (code < 0x80) return false;
  const int32_t kind =
      u_getIntPropertyValue(static_cast<UChar32>(code), UCHAR_GRAPHEME_CLUSTER_BREAK);
  return kind == U_GCB_EXTEND || kind == U_GCB_SPACING_MARK || kind == U_GCB_ZWJ;
}

size_t ClusterEnd(std::string_view text, size_t begin) {
  size_t end = Characters::After(text, begin);
  size_t next = end;
  while (next < text.size() && ExtendsCluster(Characters::Read(text, next))) end = next;
  return end;
}

}  // namespace

void AppendCollationKey(std::string& key, std::string_view text) {
  const icu::UnicodeString utf16 = icu::UnicodeString::fromUTF8(text);
  const size_t start = key.size();
  const auto write = [&](size_t capacity) -> size_t {
    key.resize(start + capacity);
    return Collator().getSortKey(utf16, reinterpret_cast<uint8_t*>(key.data() + start),
                                 static_cast<int32_t>(capacity));
  };
  const size_t guess = 2 * text.size() + 8;
  const size_t size = write(guess);
  if (size > guess) write(size);
  key.resize(start + size);
}

void RefuseCollation(ArgumentInfos arguments) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (!arguments[i].type.HasCollation()) continue;
    throw error::InvalidQuery(
        "Collation is not allowed on argument {} (\"und:ci\"). Use COLLATE(arg, '') to remove "
        "collation",
        i + 1);
  }
}

CollatedText CollatedText::Prepare(std::string_view text) {
  CollatedText collated;
  collated.Assign(text);
  return collated;
}

const CollatedText& CollatedText::Of(std::string_view text) {
  thread_local CollatedText collated;
  collated.Assign(text);
  return collated;
}

void CollatedText::Assign(std::string_view text) {
  const auto& ascii_weights = AsciiWeights();
  weights_.clear();
  clusters_.clear();
  for (size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = ClusterEnd(text, begin);
    if (end == begin + 1) {
      weights_ += ascii_weights[text[begin]];
    } else {
      AppendWeights(weights_, text.substr(begin, end - begin));
    }
    clusters_.resize(weights_.size(), {begin, end});
  }
}

size_t CollatedText::After(size_t index) const {
  do ++index;
  while (!IsBoundary(index));
  return index;
}

size_t CollatedText::Before(size_t index) const {
  do --index;
  while (!IsBoundary(index));
  return index;
}

bool CollatedText::StartsWith(const CollatedText& prefix) const {
  return weights_.starts_with(prefix.weights_) && IsBoundary(prefix.weights_.size());
}

bool CollatedText::EndsWith(const CollatedText& suffix) const {
  return weights_.ends_with(suffix.weights_) &&
         IsBoundary(weights_.size() - suffix.weights_.size());
}

size_t CollatedText::FirstWeightFrom(size_t offset) const {
  return std::ranges::lower_bound(clusters_, offset, {}, &Span::begin) - clusters_.begin();
}

std::optional<Span> CollatedText::WholeClusters(size_t index, size_t count) const {
  if (!IsBoundary(index) || !IsBoundary(index + count)) return std::nullopt;
  return Span{clusters_[index].begin, clusters_[index + count - 1].end};
}

std::optional<Span> CollatedText::FindFirst(const CollatedText& needle, size_t offset) const {
  for (size_t index = FirstWeightFrom(offset);; ++index) {
    index = weights_.find(needle.weights_, index);
    if (index == kNotFound) return std::nullopt;
    if (const auto match = WholeClusters(index, needle.weights_.size())) return match;
  }
}

std::optional<Span> CollatedText::FindLast(const CollatedText& needle, size_t offset) const {
  for (size_t index = FirstWeightFrom(offset + 1); index > 0;) {
    index = weights_.rfind(needle.weights_, index - 1);
    if (index == kNotFound) break;
    if (const auto match = WholeClusters(index, needle.weights_.size())) return match;
  }
  return std::nullopt;
}

}  // namespace dremlin::functions
