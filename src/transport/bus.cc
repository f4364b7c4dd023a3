#include "transport/bus.h"

#include <mosquitto.h>

#include "base/url.h"

namespace eyelid::transport {
namespace {

// This holds the in-flight requests of many cameras at once. Each message counts for a little more
// than its payload.
constexpr size_t kMaxInboxBytes = 128 << 20;

size_t SizeOf(const Message& message) {
  return sizeof(message) + message.topic.size() + message.payload.size();
}

}  // namespace

bool IsTopicFilter(const std::string& filter) {
  return !filter.empty() && mosquitto_sub_topic_check(filter.c_str()) == MOSQ_ERR_SUCCESS &&
         mosquitto_validate_utf8(filter.data(), static_cast<int>(filter.size())) ==
             MOSQ_ERR_SUCCESS;
}

bool TopicMatches(const std::string& filter, const std::string& topic) {
  bool matches = false;
  mosquitto_topic_matches_sub(filter.c_str(), topic.c_str(), &matches);
  return matches;
}

void Bus::Enqueue(Message message) {
  const std::scoped_lock lock(inbox_mutex_);
  if (inbox_bytes_ + SizeOf(message) > kMaxInboxBytes) return;
  inbox_bytes_ += SizeOf(message);
  inbox_.push_back(std::move(message));
}

std::optional<Message> Bus::Receive() {
  const std::scoped_lock lock(inbox_mutex_);
  if (inbox_.empty()) return std::nullopt;
  Message message = std::move(inbox_.front());
  inbox_.pop_front();
  inbox_bytes_ -= SizeOf(message);
  return message;
}

Topics::Topics(const std::string& hub) : root_("eyelid/" + IdFromName(hub) + "/") {}

std::optional<std::string> Topics::Sender(std::string_view topic) const {
  const std::string_view rest = topic.substr(0, topic.rfind('/'));
  std::string id(rest.substr(rest.rfind('/') + 1));
  return topic == Up(id) ? std::optional(std::move(id)) : std::nullopt;
}

}  // namespace eyelid::transport
