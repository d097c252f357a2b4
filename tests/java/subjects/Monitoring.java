import com.sun.tools.attach.VirtualMachine;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.util.Map;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** The clients of a watched VM that the JDK has no command for. */
public class Monitoring {
    /** Reads every attribute that can be read, as a console or an exporter does. */
    static void browse(String address, Map<String, ?> environment) throws Exception {
        try (JMXConnector connector = JMXConnectorFactory.connect(new JMXServiceURL(address), environment)) {
            MBeanServerConnection server = connector.getMBeanServerConnection();
            int count = 0;
            for (ObjectName name : server.queryNames(null, null)) {
                for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                    count += server.getAttributes(name, new String[] {attribute.getName()}).size();
                }
            }
            System.out.println(
                server.getAttribute(new ObjectName(ManagementFactory.RUNTIME_MXBEAN_NAME), "VmName"));
            System.out.println("attributes " + count);
            MemoryMXBean memory = ManagementFactory.getPlatformMXBean(server, MemoryMXBean.class);
            System.out.println("heap limit " + memory.getHeapMemoryUsage().getMax());
        }
    }

    /** Sends the text with a zero byte for each comma. */
    static void request(String path, String text) throws Exception {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
            channel.write(ByteBuffer.wrap(text.replace(',', '\0').getBytes()));
            channel.shutdownOutput();
            Channels.newInputStream(channel).transferTo(System.out);
        }
    }

    public static void main(String[] args) throws Exception {
        switch (args[0]) {
            case "local" -> browse(VirtualMachine.attach(args[1]).startLocalManagementAgent(), null);
            case "remote" -> browse(args[1], Map.of(JMXConnector.CREDENTIALS, new String[] {args[2], args[3]}));
            default -> request(args[1], args[2]);
        }
    }
}
