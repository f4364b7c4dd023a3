#pragma once

#include <map>
#include <memory>
#include <set>

#include "transport/bus.h"

namespace eyelid::transport {

// A broker for the cameras and the hub of one process. It must outlive its connections.
class LocalBroker {
 public:
  std::unique_ptr<Bus> Connect(ClientOptions client_options);

 private:
  class Client;
  void Publish(const Message& message);

  std::mutex mutex_;
  std::set<Client*> clients_;
  std::map<std::string, Message> retained_;
};

}  // namespace eyelid::transport
