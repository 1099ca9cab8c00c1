// Times Voro++ for scripts/compare-peers, on sites in the unit cube.
//
//   voro SITES neighbours|plain EXTRA_BLOCKS
//
// SITES has a line "X Y Z" for each site. EXTRA_BLOCKS is added to each side of the grid that Voro++
// recommends. It answers each line "CALLS" with "SECONDS CELLS", both summed over the calls, and
// the line "0" with the cells' volumes.

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include <voro++/voro++.hh>

namespace {

// The room that each block starts with, as in Voro++'s own examples.
constexpr int SITES_RESERVED_PER_BLOCK = 8;

struct Site {
  double x = 0, y = 0, z = 0;
};

struct Cell {
  std::vector<double> corners;
  std::vector<int> neighbours;
  double volume = 0;
};

std::vector<Site> read_sites(const char *path) {
  std::ifstream file(path);
  std::vector<Site> sites;
  for (Site site; file >> site.x >> site.y >> site.z;) sites.push_back(site);
  return sites;
}

template <class Container> void put_all(const std::vector<Site> &sites, Container &container) {
  int id = 0;
  for (const Site &site : sites) container.put(id++, site.x, site.y, site.z);
}

int recommended_blocks(const std::vector<Site> &sites) {
  voro::pre_container counter(0, 1, 0, 1, 0, 1, false, false, false);
  put_all(sites, counter);
  int x = 0, y = 0, z = 0;
  counter.guess_optimal(x, y, z);
  return x;
}

template <class Shape> std::vector<Cell> make_cells(const std::vector<Site> &sites, int blocks, Shape &shape) {
  voro::container box(0, 1, 0, 1, 0, 1, blocks, blocks, blocks, false, false, false, SITES_RESERVED_PER_BLOCK);
  put_all(sites, box);
  std::vector<Cell> cells(sites.size());
  voro::c_loop_all loop(box);
  for (bool has_site = loop.start(); has_site; has_site = loop.inc()) {
    if (!box.compute_cell(shape, loop)) continue;
    Cell &cell = cells[loop.pid()];
    shape.vertices(loop.x(), loop.y(), loop.z(), cell.corners);
    // A plain shape knows no neighbours, and leaves the list empty.
    shape.neighbors(cell.neighbours);
    cell.volume = shape.volume();
  }
  return cells;
}

template <class Shape> void serve(const std::vector<Site> &sites, int blocks) {
  // The shape's buffers are large, so it is kept from call to call, in Voro++'s favour.
  Shape shape;
  for (int calls = 0; std::cin >> calls;) {
    if (calls == 0) {
      for (const Cell &cell : make_cells(sites, blocks, shape)) std::cout << cell.volume << ' ';
      std::cout << std::endl;
      continue;
    }
    std::size_t cells = 0;
    const auto start = std::chrono::steady_clock::now();
    for (int call = 0; call < calls; call++) cells += make_cells(sites, blocks, shape).size();
    const std::chrono::duration<double> seconds = std::chrono::steady_clock::now() - start;
    std::cout << seconds.count() << ' ' << cells << std::endl;
  }
}

}  // namespace

int main(int count, char **arguments) {
  if (count != 4) {
    std::cerr << "usage: voro SITES neighbours|plain EXTRA_BLOCKS\n";
    return 2;
  }
  const std::vector<Site> sites = read_sites(arguments[1]);
  const int blocks = std::max(1, recommended_blocks(sites) + std::stoi(arguments[3]));
  std::cout.precision(std::numeric_limits<double>::max_digits10);
  if (std::string(arguments[2]) == "neighbours") {
    serve<voro::voronoicell_neighbor>(sites, blocks);
  } else {
    serve<voro::voronoicell>(sites, blocks);
  }
}
