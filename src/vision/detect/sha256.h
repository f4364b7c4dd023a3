#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

struct evp_md_ctx_st;

namespace eyelid::vision {

// SHA-256.
class Sha256 {
 public:
  Sha256();

  Sha256& Add(std::string_view bytes);
  // In lower-case hexadecimal. Nothing can be added afterwards.
  std::string Finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> context_;
};

// That of a file's content.
std::string FileDigest(const std::filesystem::path& file);

}  // namespace eyelid::vision
