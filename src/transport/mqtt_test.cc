#include "transport/mqtt.h"

#include <arpa/inet.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <netdb.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <thread>

#include "base/time.h"

namespace {

constexpr std::string_view kBrokerName = "broker.test";
constexpr std::array kBrokerAddresses = {"127.0.0.2", "127.0.0.3", "127.0.0.4"};

}  // namespace

// Stands in for the resolver, to give one name several addresses on loopback.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): those names are reserved.
extern "C" int getaddrinfo(const char* name, const char* service, const addrinfo* hints,
                           addrinfo** found) {
  const auto resolve = reinterpret_cast<decltype(&getaddrinfo)>(dlsym(RTLD_NEXT, "getaddrinfo"));
  if (name == nullptr || name != kBrokerName) return resolve(name, service, hints, found);
  for (const char* address : kBrokerAddresses) {
    if (const int error = resolve(address, service, hints, found); error != 0) return error;
    found = &(*found)->ai_next;
  }
  return 0;
}

namespace eyelid::transport {
namespace {

class TestSocket {
 public:
  TestSocket(const char* host, uint16_t port)
      : address_{.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {inet_addr(host)}} {}
  TestSocket(const TestSocket&) = delete;
  TestSocket& operator=(const TestSocket&) = delete;
  ~TestSocket() { close(descriptor_); }

  // Returns the port. The socket queues one connection, and ignores others until that is accepted.
  uint16_t Listen() {
    socklen_t size = sizeof(address_);
    EXPECT_EQ(bind(descriptor_, address(), size), 0);
    EXPECT_EQ(listen(descriptor_, 0), 0);
    getsockname(descriptor_, address(), &size);
    return ntohs(address_.sin_port);
  }
  void Connect() { EXPECT_EQ(connect(descriptor_, address(), sizeof(address_)), 0); }
  // Returns whether a client connects within `time`.
  [[nodiscard]] bool HasConnectionWithin(Time time) const {
    pollfd request{.fd = descriptor_, .events = POLLIN};
    return poll(&request, 1, static_cast<int>(time / 1ms)) == 1;
  }

 private:
  sockaddr* address() { return reinterpret_cast<sockaddr*>(&address_); }

  int descriptor_ = socket(AF_INET, SOCK_STREAM, 0);
  sockaddr_in address_;
};

// The first address refuses, the second is silent, and the third listens.
class BrokerAddresses : public testing::Test {
 protected:
  BrokerAddresses() {
    silent_.Listen();
    filler_.Connect();
  }

  TestSocket broker_{kBrokerAddresses[2], 0};
  uint16_t port_ = broker_.Listen();
  TestSocket silent_{kBrokerAddresses[1], port_};
  TestSocket filler_{kBrokerAddresses[1], port_};

  [[nodiscard]] std::unique_ptr<Bus> Connect(std::string_view host) const {
    return ConnectMqtt({.url = fmt::format("mqtt://{}:{}", host, port_)}, {.client = "test"},
                       [](const std::string& /*line*/) {});
  }
};

TEST_F(BrokerAddresses, EachIsTried) {
  const std::unique_ptr<Bus> bus = Connect(kBrokerName);
  EXPECT_TRUE(broker_.HasConnectionWithin(60s));
}

// Uninterrupted, the operating system would try to connect for two minutes.
TEST_F(BrokerAddresses, OneThatIsSilentDoesNotHoldUpAStop) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_ptr<Bus> bus = Connect(kBrokerAddresses[1]);
  std::this_thread::sleep_for(100ms);
  bus.reset();
  EXPECT_LT(std::chrono::steady_clock::now() - start, 4s);
}

}  // namespace
}  // namespace eyelid::transport
