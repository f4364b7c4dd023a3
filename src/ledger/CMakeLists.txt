eyelid_library(ledger
  SOURCES claims.cc fingerprint.cc ledger.cc merge.cc record_bytes.cc sorting.cc survey.cc
          transfer.cc
  PUBLIC eyelid_report
  PRIVATE eyelid_store eyelid_teacher cereal::cereal SQLiteCpp ZLIB::ZLIB)
