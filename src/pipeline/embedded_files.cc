#include "pipeline/embedded_files.h"

namespace dremlin::pipeline {
namespace {

constexpr unsigned char kCore[] = {
#embed "bundle.js"
};
constexpr unsigned char kCompiler[] = {
#embed "project/modules.js"
    ,
#embed "project/compiler.js"
};
constexpr unsigned char kDocsPage[] = {
#embed "docs/page.html"
};
constexpr unsigned char kOrders[] = {
#embed "project/starter/definitions/orders.sqlx"
};
constexpr unsigned char kDailySales[] = {
#embed "project/starter/definitions/daily_sales.sqlx"
};
constexpr unsigned char kCityRanking[] = {
#embed "project/starter/definitions/city_ranking.sqlx"
};
constexpr unsigned char kCityRankingTest[] = {
#embed "project/starter/definitions/city_ranking_test.sqlx"
};
constexpr unsigned char kMoney[] = {
#embed "project/starter/includes/money.js"
};

std::string_view TextOf(std::span<const unsigned char> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace

std::string_view DataformCoreBundle() { return TextOf(kCore); }
std::string_view CompilerScript() { return TextOf(kCompiler); }
std::string_view DocsPageTemplate() { return TextOf(kDocsPage); }

FileTexts StarterDefinitions() {
  FileTexts files;
  files["definitions/orders.sqlx"] = TextOf(kOrders);
  files["definitions/daily_sales.sqlx"] = TextOf(kDailySales);
  files["definitions/city_ranking.sqlx"] = TextOf(kCityRanking);
  files["definitions/city_ranking_test.sqlx"] = TextOf(kCityRankingTest);
  files["includes/money.js"] = TextOf(kMoney);
  return files;
}

}  // namespace dremlin::pipeline
