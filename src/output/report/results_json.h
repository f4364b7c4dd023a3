#pragma once

// Helpers that the JSON outputs share. This header is slow to compile, so include it from .cc files
// only.

#include <ostream>

#include "base/json.h"
#include "storage/events/results.h"

namespace eyelid::output {

Json BoxJson(const Box& box);
Json AuditJson(const pipeline::AuditCounts& audit);
// These give an event as events.json does, and as a hub's API, events topic and webhook do.
Json EventJson(const storage::FileResult& file, const pipeline::Event& event);
Json LiveEventJson(const pipeline::Event& event);
Json SceneryJson(const storage::ScanResults& results);
Json SummaryObject(const storage::ScanResults& results, const storage::EachFile& files);

// Streams a JSON object, writing its long lists one item at a time, each on a line of its own.
class JsonStream {
 public:
  using Escape = std::string (*)(const std::string&);
  explicit JsonStream(std::ostream& out, Escape escape = nullptr) : out_(out), escape_(escape) {}

  void Fields(const Json& object);
  void BeginList(std::string_view key);
  void Item(const Json& item) { ItemText(DumpJson(item)); }
  void ItemText(const std::string& json);
  void EndList() { out_ << ']'; }
  void End() { out_ << "}\n"; }

 private:
  void Key(std::string_view key);
  void Write(const std::string& json) { out_ << (escape_ != nullptr ? escape_(json) : json); }

  std::ostream& out_;
  Escape escape_;
  bool any_key_ = false;
  bool any_item_ = false;
};

}  // namespace eyelid::output
