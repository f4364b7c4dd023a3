#include "wire/local_broker.h"

#include <algorithm>

namespace eyelid {

class LocalBroker::Member : public Bus {
 public:
  Member(LocalBroker& broker, Membership membership)
      : broker_(broker), membership_(std::move(membership)) {
    const std::scoped_lock lock(broker_.mutex_);
    broker_.members_.insert(this);
    for (const auto& [topic, post] : broker_.retained_) Offer(post);
  }
  Member(const Member&) = delete;
  Member& operator=(const Member&) = delete;
  ~Member() override {
    broker_.Publish(membership_.will);
    const std::scoped_lock lock(broker_.mutex_);
    broker_.members_.erase(this);
  }

  void Publish(Post post) override { broker_.Publish(post); }

  void Offer(const Post& post) {
    if (std::ranges::any_of(membership_.subscriptions, [&](const std::string& filter) {
          return TopicMatches(filter, post.topic);
        })) {
      Deliver(post);
    }
  }

 private:
  LocalBroker& broker_;
  Membership membership_;
};

std::unique_ptr<Bus> LocalBroker::Connect(Membership membership) {
  return std::make_unique<Member>(*this, std::move(membership));
}

void LocalBroker::Publish(const Post& post) {
  const std::scoped_lock lock(mutex_);
  if (post.care == Post::Care::kRetained) retained_[post.topic] = post;
  for (Member* member : members_) member->Offer(post);
}

}  // namespace eyelid
