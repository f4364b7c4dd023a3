#include "vision/detect/sha256.h"

#include <fmt/ranges.h>
#include <openssl/evp.h>

#include <array>
#include <fstream>

namespace eyelid::vision {

Sha256::Sha256() : context_(EVP_MD_CTX_new(), EVP_MD_CTX_free) {
  EVP_DigestInit(context_.get(), EVP_sha256());
}

Sha256& Sha256::Add(std::string_view bytes) {
  EVP_DigestUpdate(context_.get(), bytes.data(), bytes.size());
  return *this;
}

std::string Sha256::Finish() {
  std::array<unsigned char, 32> digest{};
  EVP_DigestFinal(context_.get(), digest.data(), nullptr);
  return fmt::format("{:02x}", fmt::join(digest, ""));
}

std::string FileDigest(const std::filesystem::path& file) {
  std::ifstream stream(file, std::ios::binary);
  std::string block(1 << 16, '\0');
  Sha256 digest;
  while (const auto count = stream.read(block.data(), std::ssize(block)).gcount())
    digest.Add(std::string_view(block).substr(0, count));
  return digest.Finish();
}

}  // namespace eyelid::vision
