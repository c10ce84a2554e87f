package dev.puzzleq.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** The client is compiled against the newest kafka-clients, and a BOM may swap in the oldest. */
class OldestClientIT {
  private static final JavaClasses OURS =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.puzzleq.client", "dev.puzzleq.contracts");

  @Test
  void everyClassAndMemberOfKafkaThatItUsesIsThere() {
    assertThat(Admin.class.getResource("Admin.class")).asString().contains("kafka-clients-3.9.0");
    assertThat(OURS.stream().flatMap(type -> type.getDirectDependenciesFromSelf().stream()))
        .filteredOn(use -> use.getTargetClass().getName().startsWith("org.apache.kafka."))
        .isNotEmpty()
        .allSatisfy(use -> assertThat(use.getTargetClass().reflect()).isNotNull());
    assertThat(OURS.stream().flatMap(type -> type.getAccessesFromSelf().stream()))
        .filteredOn(use -> use.getTargetOwner().getName().startsWith("org.apache.kafka."))
        .isNotEmpty()
        .filteredOn(use -> use.getTarget().resolveMember().isEmpty())
        .isEmpty();
  }
}
