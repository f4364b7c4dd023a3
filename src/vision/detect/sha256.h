#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace eyelid::vision {

// Computes a SHA-256 digest incrementally.
class Sha256 {
 public:
  Sha256();

  Sha256& Add(std::string_view bytes);
  // Returns the digest in lower-case hexadecimal. Nothing can be added afterwards.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// The SHA-256 digest of a file's content.
std::string FileDigest(const std::filesystem::path& file);

}  // namespace eyelid::vision
