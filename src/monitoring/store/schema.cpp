#include "store/schema.hpp"

#include "store/database.hpp"

namespace limno {
namespace {

/// "LMNO".
constexpr int application_id = 0x4c4d4e4f;

constexpr const char* format_1 = R"(
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
CREATE TABLE fields (number INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);
CREATE TABLE stations (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, standard TEXT NOT NULL,
  latest_time INTEGER NOT NULL, forwarded INTEGER NOT NULL, revision INTEGER NOT NULL, sensors BLOB);
CREATE TABLE tails (station INTEGER PRIMARY KEY, readings BLOB);
CREATE TABLE chunks (station INTEGER NOT NULL, last_time INTEGER NOT NULL, readings BLOB NOT NULL,
  UNIQUE (station, last_time));
CREATE TABLE alerts (id INTEGER PRIMARY KEY AUTOINCREMENT, station INTEGER NOT NULL, key TEXT NOT NULL,
  field TEXT NOT NULL, message TEXT NOT NULL, since INTEGER NOT NULL, raised INTEGER, cleared INTEGER,
  acknowledged INTEGER, grade INTEGER NOT NULL);
CREATE INDEX active_alerts ON alerts (station) WHERE cleared IS NULL;
CREATE TABLE notices (id INTEGER PRIMARY KEY AUTOINCREMENT, channel INTEGER NOT NULL, body TEXT NOT NULL);
CREATE INDEX notices_by_channel ON notices (channel);
)";

/// A station's tail held its newest readings, so it is the last of its chunks.
constexpr const char* tails_as_chunks = R"(SELECT station, latest_time, readings, NULL
  FROM main.tails JOIN main.stations ON id = station WHERE length(readings) > 0)";

constexpr const char* format_1_to_2 = R"(
ALTER TABLE chunks ADD COLUMN checksum INTEGER;
INSERT INTO chunks {};
DROP TABLE tails;
ALTER TABLE revision ADD COLUMN folds INTEGER NOT NULL DEFAULT 0;
CREATE TABLE journal (revision INTEGER PRIMARY KEY, readings BLOB NOT NULL, checksum INTEGER NOT NULL);
ALTER TABLE stations ADD COLUMN checksum INTEGER;
ALTER TABLE alerts ADD COLUMN value REAL;
ALTER TABLE alerts ADD COLUMN worst REAL;
ALTER TABLE alerts ADD COLUMN told REAL;
ALTER TABLE notices ADD COLUMN recipient TEXT NOT NULL DEFAULT '';
ALTER TABLE notices ADD COLUMN refusal TEXT NOT NULL DEFAULT '';
UPDATE notices SET recipient = 'webhook' WHERE channel = 0;
DROP INDEX notices_by_channel;
CREATE INDEX notices_in_turn ON notices (channel, recipient, refusal != '');
CREATE TABLE refused (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, source TEXT NOT NULL, reason TEXT NOT NULL,
  text TEXT NOT NULL);
)";

constexpr const char* logbook_tables = R"(
CREATE {0} TABLE entries (id INTEGER PRIMARY KEY, kind INTEGER NOT NULL, station INTEGER NOT NULL, field TEXT NOT NULL,
  since INTEGER NOT NULL, until INTEGER NOT NULL, shift REAL NOT NULL, drift REAL NOT NULL, source TEXT NOT NULL,
  note TEXT NOT NULL, made INTEGER NOT NULL, undone INTEGER, checksum INTEGER NOT NULL);
CREATE INDEX entries_by_end ON entries (station, until);
CREATE {0} TABLE runs (entry INTEGER NOT NULL, station INTEGER NOT NULL, first INTEGER NOT NULL, step INTEGER NOT NULL,
  count INTEGER NOT NULL, fields BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE INDEX runs_by_station ON runs (station, entry);
CREATE {0} TABLE superseded (entry INTEGER NOT NULL, station INTEGER NOT NULL, standard TEXT NOT NULL,
  readings BLOB NOT NULL, checksum INTEGER NOT NULL);
CREATE INDEX superseded_by_entry ON superseded (entry, station);
)";

/// A temporary view hides the table of its name. These are all that the commands read without a server.
constexpr const char* format_1_seen_as_2 = R"(
PRAGMA temp_store = MEMORY;
CREATE TEMP VIEW chunks AS SELECT *, NULL AS checksum FROM main.chunks UNION ALL {};
CREATE TEMP VIEW revision AS SELECT *, 0 AS folds FROM main.revision;
CREATE TEMP VIEW stations AS SELECT *, NULL AS checksum FROM main.stations;
CREATE TEMP TABLE journal (revision INTEGER PRIMARY KEY, readings, checksum);
)";

}  // namespace

void prepare_schema(Database& database) {
  const auto version = [&] { return database.number("PRAGMA user_version"); };
  const auto is_blank = [&] { return database.number("SELECT count(*) FROM sqlite_schema") == 0; };
  if (!(database.writes() && is_blank()) && database.number("PRAGMA application_id") != application_id)
    fail_at(Code::wrong_file, database.name(),
            "this is not a limno store. Give the file that limno serve or limno import made");
  if (version() > store_format_version)
    fail_at(Code::newer_format, database.name(),
            "the store has format version {}, and this limno reads up to version {}. Upgrade limno", version(),
            store_format_version);
  if (!database.writes()) {
    if (version() == 1)
      database.execute(fmt::format(format_1_seen_as_2, tails_as_chunks) + fmt::format(logbook_tables, "TEMP"));
    return;
  }
  database.prepare_for_writing();
  if (version() == store_format_version) return;
  // The transaction would survive a kill by itself. The copy is for a fault in the migration.
  const Path copy = fmt::format("{}.format-{}", database.name(), version());
  const bool is_new = is_blank();
  if (!is_new) {
    Staging staging(copy.parent_path(), {});
    database.number("VACUUM INTO ?", staging.add(copy.filename()).string());
    staging.commit();
  }
  database.transaction([&] {
    if (is_blank()) database.execute(fmt::format("{} PRAGMA application_id = {}", format_1, application_id));
    if (version() < 2) database.execute(fmt::format(format_1_to_2, tails_as_chunks) + fmt::format(logbook_tables, ""));
    database.execute(fmt::format("PRAGMA user_version = {}", store_format_version));
  });
  if (is_new) return;
  database.require_intact();
  std::filesystem::remove(copy);
}

}  // namespace limno
