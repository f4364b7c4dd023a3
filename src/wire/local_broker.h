#pragma once

#include <map>
#include <memory>
#include <set>

#include "wire/bus.h"

namespace eyelid {

// A broker for the cameras and the hub of one process. It must outlive its connections.
class LocalBroker {
 public:
  std::unique_ptr<Bus> Connect(Membership membership);

 private:
  class Member;
  void Publish(const Post& post);

  std::mutex mutex_;
  std::set<Member*> members_;
  std::map<std::string, Post> retained_;
};

}  // namespace eyelid
