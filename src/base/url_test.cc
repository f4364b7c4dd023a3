#include "base/url.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "base/files.h"
#include "base/temp_folder.h"

namespace eyelid::inline base {
namespace {

TEST(Url, APasswordMayBeTypedAsItIsOrEncoded) {
  for (const auto& [typed, meant] : {std::pair("p@ss#%/1", "p@ss#%/1"),
                                     {"p%40ss%23%25%2F1", "p@ss#%/1"},
                                     {"100%", "100%"},
                                     {"12/34", "12/34"},
                                     {"a:b?c", "a:b?c"}}) {
    const Url url = ParseUrl(std::string("RTSP://admin:") + typed + "@10.0.0.2:554/a?b=c", "it");
    EXPECT_EQ(url.password, meant);
    EXPECT_EQ(url.path_and_query, "/a?b=c");
    EXPECT_EQ(url.Redacted(), "rtsp://10.0.0.2:554");
  }
}

TEST(Url, AnAtSignInThePathIsNotALogin) {
  const Url url = ParseUrl("http://10.0.0.2:80/a@b", "it");
  EXPECT_EQ(url.host, "10.0.0.2");
  EXPECT_EQ(url.user, "");
}

TEST(Url, ARefusalDoesNotQuoteIt) {
  for (const char* text : {"a:secret@host", "rtsp://a:secret@", "rtsp://a:secret@host:0",
                           "rtsp://cam:554/password=a@secret"}) {
    EXPECT_THAT([&] { ParseUrl(text, "it"); }, testing::ThrowsMessage<std::invalid_argument>(
                                                   testing::Not(testing::HasSubstr("secret"))));
  }
}

RC_GTEST_PROP(Url, AnyLoginSurvivesEncoding,
              (const std::string& user, const std::string& password)) {
  const Url url{
      .scheme = "rtsp", .user = user, .password = password, .host = "::1", .path_and_query = "/a"};
  const Url again = ParseUrl(url.Encoded(), "it");
  RC_ASSERT(again.user == user && again.password == password && again.host == url.host);
}

RC_GTEST_PROP(Id, IsSafeInTopicsAndPathsAndTellsNamesApart, (const std::string& name)) {
  RC_ASSERT(IdFromName(name).find_first_of("/+#. ") == std::string::npos);
  RC_ASSERT(IdFromName(name + "/") != IdFromName(name + "+"));
}

TEST(Secret, IsReadAsEditorsSaveIt) {
  const TempFolder folder;
  for (const char* text : {" p@ss", " p@ss\n", "\xef\xbb\xbf p@ss\r\n \r\n"}) {
    WriteFile(folder / "secret", text);
    EXPECT_EQ(ReadSecret(folder / "secret", "UNUSED"), " p@ss");
  }
  WriteFile(folder / "secret", "user\npassword\n");
  EXPECT_THROW(ReadSecret(folder / "secret", "UNUSED"), std::runtime_error);
}

}  // namespace
}  // namespace eyelid::inline base
