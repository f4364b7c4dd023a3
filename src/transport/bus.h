#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "base/image.h"

namespace eyelid::transport {

// Room for the sharpest picture, or a few seconds of video.
inline constexpr size_t kMaxMessageBytes = 8 << 20;

struct Message {
  enum class Delivery : uint8_t {
    kAtMostOnce,   // Lost if the broker is away.
    kRetained,     // The same, but kept by the broker for whoever subscribes later.
    kAtLeastOnce,  // Held until the broker has it.
  };

  std::string topic;
  std::string payload;
  Delivery delivery = Delivery::kAtMostOnce;
  std::shared_ptr<const Image> picture;  // It goes along only within one process.
};

// How a camera or a hub joins a broker.
struct ClientOptions {
  std::string client;
  std::vector<std::string> subscriptions;
  Message will;  // Published when it leaves, however it does. It has no topic if there is none.
};

// By MQTT's rules for wildcards.
bool IsTopicFilter(const std::string& filter);
bool TopicMatches(const std::string& filter, const std::string& topic);

// A connection to a broker, in this process or over MQTT. Any thread may use it, and no call waits.
class Bus {
 public:
  virtual ~Bus() = default;

  virtual void Publish(Message post) = 0;
  std::optional<Message> Receive();
  // Zero while the broker is away, and a new number each time that it is back.
  [[nodiscard]] virtual int64_t session() const { return 1; }
  // Why it is away.
  [[nodiscard]] virtual std::string error() const { return ""; }

  // For the broker's side. What does not fit is dropped, as a network might.
  void Enqueue(Message post);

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
  // The id in a topic from Up(). Nothing for any other.
  [[nodiscard]] std::optional<std::string> Sender(std::string_view topic) const;

 private:
  std::string root_;
};

inline constexpr const char* kOnlinePayload = "online";
inline constexpr const char* kOfflinePayload = "offline";

}  // namespace eyelid::transport
