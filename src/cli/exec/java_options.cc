#include "cli/exec/java_options.h"

#include <openssl/pem.h>
#include <openssl/pkcs12.h>

#include "base/error.h"

namespace dremlin::cli {
namespace {

// Java passes over a certificate that lacks this attribute.
int MarkTrusted(PKCS12_SAFEBAG* bag, void* /*unused*/) {
  const auto* usage = reinterpret_cast<const unsigned char*>(OBJ_nid2obj(NID_anyExtendedKeyUsage));
  const int added =
      PKCS12_add1_attr_by_NID(bag, NID_oracle_jdk_trustedkeyusage, V_ASN1_OBJECT, usage, -1);
  return added == 1 ? 1 : -1;
}

// In no_proxy a name also stands for the names under it.
std::string HostPatterns(std::string_view no_proxy) {
  std::vector<std::string> patterns;
  for (const auto piece : std::views::split(no_proxy, ',')) {
    std::string_view host(piece.begin(), piece.end());
    host.remove_prefix(std::min(host.find_first_not_of("*."), host.size()));
    if (host.empty() || host.find_first_of(" \"'") != std::string_view::npos) continue;
    patterns.push_back(fmt::format("{0}|*.{0}", host));
  }
  return fmt::to_string(fmt::join(patterns, "|"));
}

}  // namespace

std::string JavaTrustStore(const std::string& bundle) {
  const std::shared_ptr<BIO> in(BIO_new_mem_buf(bundle.data(), static_cast<int>(bundle.size())),
                                BIO_free);
  const std::shared_ptr<STACK_OF(X509)> certificates(sk_X509_new_null(), OSSL_STACK_OF_X509_free);
  while (X509* certificate = PEM_read_bio_X509(in.get(), nullptr, nullptr, nullptr)) {
    sk_X509_push(certificates.get(), certificate);
  }
  constexpr int kNone = -1;  // No encryption, and no MAC.
  const std::shared_ptr<PKCS12> store(
      PKCS12_create_ex2(nullptr, nullptr, nullptr, nullptr, certificates.get(), kNone, kNone, 0,
                        kNone, 0, nullptr, nullptr, MarkTrusted, nullptr),
      PKCS12_free);
  const int size = store ? i2d_PKCS12(store.get(), nullptr) : 0;
  if (size <= 0) throw error::Internal("OpenSSL could not make a trust store for Java");
  std::string bytes(size, '\0');
  auto* out = reinterpret_cast<unsigned char*>(bytes.data());
  i2d_PKCS12(store.get(), &out);
  return bytes;
}

std::string JavaOptions(const http::Address& proxy, std::string_view no_proxy,
                        const std::filesystem::path& trust_store) {
  return fmt::format(R"(-Dhttps.proxyHost={} -Dhttps.proxyPort={} -Dhttp.nonProxyHosts="{}" )"
                     R"(-Djavax.net.ssl.trustStore="{}" -Djavax.net.ssl.trustStoreType=PKCS12)",
                     proxy.host, proxy.port, HostPatterns(no_proxy), trust_store.string());
}

}  // namespace dremlin::cli
