#include "../unit/reading_model.h"
#include "base/varint.h"
#include "keyed/results.h"
#include "keyed/states.h"
#include "targets.h"

namespace fanfold::fuzz {
namespace {

using reading_model::Collected;
using reading_model::Stored;

std::string merge(std::string_view state, bool for_result) {
  const Stored stored(state), result("");
  const Resources resources;
  States states({stored.path()}, for_result, resources);
  const Measures measures(states.header().query);
  SortedRuns runs(Budget::of(resources), resources.tmpdir);
  states.read(measures, runs);
  if (!for_result) {
    Collected further;
    write_state(states.header(), measures, runs, further);
    return further.text;
  }
  TableOutput output({result.path()}, states.header().query.header_row(','), ',', resources);
  write_results(states.header().query, measures, runs, ',', output);
  output.finish();
  return result.text();
}

}  // namespace

// What a state's frames hold. Their checksums are added here, or else hardly any input would get past them.
void state(std::string_view bytes) {
  Collected framed;
  FrameWriter frames(framed);
  frames.write(bytes);
  frames.finish();
  std::string result, further;
  try {
    further = merge(framed.text, false);
    result = merge(framed.text, true);
  } catch (const Error&) {
    return;
  } catch (const Malformed&) {
    return;
  }
  require(merge(further, true) == result, "a further state gives the same result");
}

}  // namespace fanfold::fuzz
