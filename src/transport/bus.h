#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"

namespace eyelid::transport {

// This is enough for a picture at the highest quality, or for a few seconds of video.
inline constexpr size_t kMaxMessageBytes = 8 << 20;

struct Message {
  enum class Delivery : uint8_t {
    kAtMostOnce,   // The message is lost if the broker is unreachable.
    kRetained,     // Like kAtMostOnce, but the broker keeps it for later subscribers.
    kAtLeastOnce,  // The message is queued until the broker acknowledges it.
  };

  std::string topic;
  std::string payload;
  Delivery delivery = Delivery::kAtMostOnce;
  std::shared_ptr<const Image> picture;  // An attachment that is delivered only within one process.
};

// The settings with which a camera or a hub connects to a broker.
struct ClientOptions {
  std::string client;
  std::vector<std::string> subscriptions;
  // The message that is published when the client disconnects, for whatever reason. An empty topic
  // means that there is none.
  Message will;
};

// These follow MQTT's rules for wildcards.
bool IsTopicFilter(const std::string& filter);
bool TopicMatches(const std::string& filter, const std::string& topic);

// A connection to a broker, in this process or over MQTT. Any thread may use it, and no call waits.
class Bus {
 public:
  virtual ~Bus() = default;

  virtual void Publish(Message message) = 0;
  std::optional<Message> Receive();
  // Returns zero while the broker is unreachable, and a new number after each reconnection.
  [[nodiscard]] virtual int64_t session() const { return 1; }
  // Returns why the broker is unreachable, or an empty string.
  [[nodiscard]] virtual std::string error() const { return ""; }

  // The broker's side calls this to deliver a message. A message that does not fit in the inbox is
  // dropped, as a network might drop it.
  void Enqueue(Message message);

 private:
  std::mutex inbox_mutex_;
  std::deque<Message> inbox_;
  size_t inbox_bytes_ = 0;
};

// The topics of one hub.
class Topics {
 public:
  explicit Topics(const std::string& hub);

  [[nodiscard]] std::string Presence() const { return root_ + "status"; }
  [[nodiscard]] std::string Events() const { return root_ + "events"; }
  [[nodiscard]] std::string Up(const std::string& camera_id) const {
    return root_ + "link/" + camera_id + "/up";
  }
  [[nodiscard]] std::string Down(const std::string& camera_id) const {
    return root_ + "link/" + camera_id + "/down";
  }
  [[nodiscard]] std::string Of(const std::string& camera_id, const char* leaf) const {
    return root_ + "cameras/" + camera_id + "/" + leaf;
  }
  // Returns the camera id in a topic made by Up(), or nullopt for any other topic.
  [[nodiscard]] std::optional<std::string> Sender(std::string_view topic) const;

 private:
  std::string root_;
};

inline constexpr const char* kOnlinePayload = "online";
inline constexpr const char* kOfflinePayload = "offline";

}  // namespace eyelid::transport
