#pragma once

#include <map>

#include "pipeline/events/event.h"
#include "run/live_hub/reports.h"
#include "run/live_hub/webhook.h"
#include "transport/bus.h"

namespace eyelid::run {

inline constexpr const char* kHomeAssistantStatus = "homeassistant/status";

// Publishes events and camera states to the events topic, the webhook and Home Assistant.
class Notifier {
 public:
  // The bus may be null, and the webhook's URL empty. The bus must outlive it.
  Notifier(const std::string& hub, transport::Bus* bus, const std::string& webhook);

  void Notify(const char* type, const pipeline::Event& event);
  void PublishSnapshot(const std::string& camera_id, std::string jpeg);
  // Publishes whatever has changed. `entities` holds the Home Assistant entities that were
  // published last time, and is updated.
  void PublishCamera(const CameraReport& camera, std::vector<std::string>& entities);
  void Remove(const std::string& camera_id);
  // Marks everything as changed, for a broker or a Home Assistant that has restarted.
  void Reset() { published_.clear(); }

  [[nodiscard]] std::string Error() const { return webhook_ ? webhook_->error() : ""; }

 private:
  [[nodiscard]] std::string DeviceId(const std::string& camera_id) const;
  [[nodiscard]] std::string DiscoveryTopic(const std::string& camera_id) const;
  [[nodiscard]] std::string Discovery(const CameraReport& camera,
                                      const std::vector<std::string>& removed) const;
  void Retain(const std::string& topic, const std::string& payload);

  std::string hub_id_;
  transport::Topics topics_;
  transport::Bus* bus_;
  std::unique_ptr<Webhook> webhook_;
  std::map<std::string, std::string> published_;  // The last payload of each topic.
};

}  // namespace eyelid::run
