package dev.puzzleq.contest.picture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.puzzleq.solvers.dice.Route;
import dev.puzzleq.solvers.ninja.Crossing;
import dev.puzzleq.solvers.ninja.Facing;
import dev.puzzleq.solvers.ninja.Guard;
import dev.puzzleq.solvers.ninja.Hall;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathExpressionException;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.w3c.dom.NodeList;
import org.xml.sax.InputSource;

class PicturesTest {
  private static final String TITLE = "//*[local-name()='title']";
  private static final String ROUTE = "//*[@class='route']/@points";

  @Test
  void eachRoomGetsItsOwnColour() throws Exception {
    String svg = GridPicture.of(List.of("#####", "#..##", "#.#.#", "###.#", "#####"));

    assertThat(find(svg, TITLE)).containsExactly("wallgrid: 2 rooms");
    assertThat(find(svg, "//*[@class='rooms']/@d"))
        .containsExactly("M0 .5m1 1h2m-2 1h1", "M0 .5m3 2h1m-1 1h1");
    assertThat(find(svg, "//*[@class='rooms']/@stroke")).doesNotHaveDuplicates();
  }

  @Test
  void theDiesPathIsToScaleWithNorthUp() throws Exception {
    assertThat(find(die("2X2X2Y"), ROUTE)).containsExactly("40,430 560,430 560,170");
  }

  @ParameterizedTest
  @CsvSource({"., 1", "Y, 2", "X, 3", "-X, 4", "-Y, 5", "XX, 6"})
  void theDieShowsItsFinalFace(String route, int dots) throws Exception {
    assertThat(find(die(route), "(//*[@class='face'])[1]/*[local-name()='circle']")).hasSize(dots);
  }

  @Test
  void theLongestRouteStaysSmall() throws Exception {
    String svg = die("999999999X" + "YX".repeat(49_000));

    assertThat(find(svg, TITLE)).singleElement().asString().endsWith("(1000048999,49000)");
    assertThat(svg).hasSizeLessThan(5_000);
  }

  @Test
  void theHallShowsGuardsRouteAndWaits() throws Exception {
    var hall = new Hall(2, List.of(new Guard(1, 1, Facing.BACK)));

    String svg = HallPicture.of(hall, Optional.of(new Crossing(3, "BBWWBLLB")));

    assertThat(find(svg, TITLE)).containsExactly("ninja: succeeds in 16 s");
    assertThat(find(svg, "//*[@class='guards']/*/@transform"))
        .singleElement()
        .asString()
        .startsWith("translate(180 420) rotate(270)");
    assertThat(find(svg, ROUTE)).containsExactly("420,540 420,300 420,180 180,180 180,60");
    assertThat(find(svg, "//*[@class='waits']/*[local-name()='text']")).containsExactly("4");
  }

  @Test
  void aContestSizeHallWithNoWayShowsEveryGuardAndNoRoute() throws Exception {
    List<Guard> guards =
        IntStream.range(0, 500)
            .mapToObj(i -> new Guard(i / 250 * 2 + 1, i % 250 * 2 + 1, Facing.LEFT))
            .toList();

    String svg = HallPicture.of(new Hall(250, guards), Optional.empty());

    assertThat(find(svg, TITLE)).containsExactly("ninja: fails");
    assertThat(find(svg, "//*[@class='guards']/*")).hasSize(500);
    assertThat(find(svg, ROUTE)).isEmpty();
    assertThat(svg).hasSizeLessThan(60_000);
  }

  private static String die(String text) {
    Route route = Route.parse(text);
    return DicePicture.of(route, route.roll());
  }

  /** Fails unless the picture is well-formed XML. */
  private static List<String> find(String svg, String path) throws XPathExpressionException {
    var source = new InputSource(new StringReader(svg));
    var nodes =
        (NodeList)
            XPathFactory.newInstance().newXPath().evaluate(path, source, XPathConstants.NODESET);
    return IntStream.range(0, nodes.getLength())
        .mapToObj(i -> nodes.item(i).getTextContent())
        .toList();
  }
}
