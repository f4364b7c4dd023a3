#pragma once

#include <filesystem>
#include <map>
#include <string>

namespace eyelid::run {

struct Request {
  std::string method;
  std::string path;  // The path, after percent-decoding.
  std::map<std::string, std::string> query;
  std::string host;
  std::string origin;
  std::string fetch_site;
  std::string authorization;
  std::string cookies;
  std::string body;
};

struct Response {
  int status = 200;
  std::string type = "application/json";
  std::string body;
  std::filesystem::path file;  // A file to send in place of `body`.
  std::string cookie;
};

}  // namespace eyelid::run
